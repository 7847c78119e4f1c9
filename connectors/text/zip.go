package text

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/kindred/kindred/connectors"
)

const zipMagic = "PK\x03\x04"

// isZip reports whether a path is a regular file that starts as a zip archive does.
func isZip(path string) bool {
	if connectors.IsPipe(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	magic := make([]byte, len(zipMagic))
	_, err = io.ReadFull(file, magic)
	return err == nil && string(magic) == zipMagic
}

func openZip(path string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(path)
	if errors.As(err, new(*fs.PathError)) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s: the zip archive is cut short or damaged: %w", path, err)
	}
	return archive, nil
}

// zipMembers lists the files in an archive, each as ARCHIVE/MEMBER.
func zipMembers(path string) (members []string, err error) {
	archive, err := openZip(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	for _, member := range archive.File {
		if member.Name == "[Content_Types].xml" || member.Name == "mimetype" {
			return nil, fmt.Errorf("%s: this is a workbook or document, such as .xlsx or .ods; save the sheet as CSV UTF-8", path)
		}
		hidden := slices.ContainsFunc(strings.Split(strings.TrimPrefix(member.Name, "./"), "/"), connectors.IsHidden)
		if !hidden && !strings.HasSuffix(member.Name, "/") {
			members = append(members, path+"/"+member.Name)
		}
	}
	return members, nil
}

// chooseMember finds the one file in an archive that can be meant.
func chooseMember(path, of string) (string, error) {
	members, err := zipMembers(path)
	if err != nil {
		return "", err
	}
	switch members = dataFiles(members, of); len(members) {
	case 0:
		return "", fmt.Errorf("%s: the zip archive holds no data file", path)
	case 1:
		return members[0], nil
	}
	const mostListed = 10
	return "", fmt.Errorf("%s: the zip archive holds %d files; set %s.from to one of them, such as %s",
		path, len(members), of, strings.Join(members[:min(len(members), mostListed)], " or "))
}

func (s *stream) openMember(path, name string) error {
	archive, err := openZip(path)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, archive)
	at := slices.IndexFunc(archive.File, func(member *zip.File) bool { return member.Name == name })
	if at < 0 {
		return fmt.Errorf("%s: the zip archive holds no file %q", path, name)
	}
	member := archive.File[at]
	if encrypted := member.Flags&1 != 0; encrypted {
		return fmt.Errorf("%s: the zip archive is encrypted; unpack it first", path)
	}
	plain, err := unpackMember(&archive.Reader, member)
	if errors.Is(err, zip.ErrAlgorithm) {
		return fmt.Errorf("%s: the zip archive is compressed by method %d, not by deflate, bzip2, LZMA or zstd; unpack it first", path, member.Method)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, damageError{"zip", err})
	}
	s.compression, s.size = "zip", plainSize(storedSize(path), member.UncompressedSize64)
	s.Reader, s.closers = unpacker{plain, s.compression}, append(s.closers, plain)
	return nil
}
