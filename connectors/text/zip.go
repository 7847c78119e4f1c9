package text

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/kindred/kindred/connectors/location"
)

const zipMagic = "PK\x03\x04"

// openZip opens the archive that a file is, or lies in.
func openZip(ctx context.Context, file location.File) (*zip.Reader, io.Closer, error) {
	stored := file.ReaderAt(ctx)
	archive, err := zip.NewReader(stored, file.Size)
	if err == nil {
		return archive, stored, nil
	}
	if !errors.As(err, new(location.ReadError)) {
		err = fmt.Errorf("the zip archive is cut short or damaged: %w", err)
	}
	return nil, nil, errors.Join(fmt.Errorf("%s: %w", file.Stored(), err), stored.Close())
}

// zipMembers lists the files in an archive, each as ARCHIVE/MEMBER.
func zipMembers(ctx context.Context, file location.File) (members []location.File, err error) {
	archive, stored, err := openZip(ctx, file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stored.Close() }()
	for _, member := range archive.File {
		if member.Name == "[Content_Types].xml" || member.Name == "mimetype" {
			return nil, fmt.Errorf("%s: this is a workbook or document, such as .xlsx or .ods; save the sheet as CSV UTF-8", file.Stored())
		}
		hidden := slices.ContainsFunc(strings.Split(strings.TrimPrefix(member.Name, "./"), "/"), location.IsHidden)
		if !hidden && !strings.HasSuffix(member.Name, "/") {
			members = append(members, file.Within(member.Name))
		}
	}
	return members, nil
}

// chooseMember finds the one file in an archive that can be meant.
func chooseMember(ctx context.Context, archive location.File, of string) (location.File, error) {
	members, err := zipMembers(ctx, archive)
	if err != nil {
		return archive, err
	}
	switch members = dataFiles(members, of); len(members) {
	case 0:
		return archive, fmt.Errorf("%s: the zip archive holds no data file", archive.Path)
	case 1:
		return members[0], nil
	}
	const mostListed = 10
	var paths []string
	for _, member := range members[:min(len(members), mostListed)] {
		paths = append(paths, member.Path)
	}
	return archive, fmt.Errorf("%s: the zip archive holds %d files; set %s.from to one of them, such as %s",
		archive.Path, len(members), of, strings.Join(paths, " or "))
}

func (s *stream) openMember(ctx context.Context) error {
	path, name := s.file.Stored(), s.file.Member
	archive, stored, err := openZip(ctx, s.file)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, stored)
	at := slices.IndexFunc(archive.File, func(member *zip.File) bool { return member.Name == name })
	if at < 0 {
		return fmt.Errorf("%s: the zip archive holds no file %q", path, name)
	}
	member := archive.File[at]
	if encrypted := member.Flags&1 != 0; encrypted {
		return fmt.Errorf("%s: the zip archive is encrypted; unpack it first", path)
	}
	plain, err := unpackMember(archive, member)
	if errors.Is(err, zip.ErrAlgorithm) {
		return fmt.Errorf("%s: the zip archive is compressed by method %d, not by deflate, bzip2, LZMA or zstd; unpack it first", path, member.Method)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, damageError{"zip", err})
	}
	s.compression, s.size = "zip", plainSize(s.file.Size, member.UncompressedSize64)
	s.Reader, s.closers = unpacker{plain, s.compression}, append(s.closers, plain)
	return nil
}
