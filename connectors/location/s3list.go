package location

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// buckets is S3, or a store that speaks its protocol. A folder there is a prefix
// of keys that ends in a slash.
type buckets struct{}

func (b buckets) stat(ctx context.Context, path string) (File, error) {
	o, err := objectAt(ctx, path)
	if err != nil {
		return File{}, err
	}
	if o.key == o.folder() {
		return File{}, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	head, err := o.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key})
	if err == nil {
		return File{Path: path, Size: aws.ToInt64(head.ContentLength), etag: aws.ToString(head.ETag)}, nil
	}
	// A policy for folder/* forbids asking after an object named folder.
	if err = o.explain(err); errors.Is(err, fs.ErrPermission) {
		if isFolder, _ := b.isFolder(ctx, path); isFolder {
			err = fs.ErrNotExist
		}
	}
	return File{}, fmt.Errorf("%s: %w", path, err)
}

// folder returns the prefix of the keys that lie in the object, if it is a folder.
func (o object) folder() string {
	if o.key == "" {
		return ""
	}
	return strings.TrimSuffix(o.key, "/") + "/"
}

func (buckets) isFolder(ctx context.Context, path string) (bool, error) {
	o, err := objectAt(ctx, path)
	if err != nil {
		return false, err
	}
	// Where many objects of a versioned bucket were deleted, the first pages may be empty.
	pages := s3.NewListObjectsV2Paginator(o.client, &s3.ListObjectsV2Input{Bucket: &o.bucket, Prefix: new(o.folder()), MaxKeys: new(int32(1))})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		switch err = o.explain(err); {
		case errors.Is(err, fs.ErrPermission):
			return false, nil
		case err != nil:
			return false, fmt.Errorf("%s: %w", o.root, err)
		case len(page.Contents) > 0:
			return true, nil
		}
	}
	return false, nil
}

// list returns the objects under a prefix, or with a delimiter those at its top.
func (o object) list(ctx context.Context, prefix string, delimiter *string) (files []File, err error) {
	pages := s3.NewListObjectsV2Paginator(o.client, &s3.ListObjectsV2Input{Bucket: &o.bucket, Prefix: &prefix, Delimiter: delimiter})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err == nil && aws.ToBool(page.IsTruncated) && !pages.HasMorePages() {
			err = errors.New("the store cut the list short and gave no way to go on; it must support ListObjectsV2")
		}
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", o.root+prefix, o.explain(err))
		}
		for _, entry := range page.Contents {
			if key := aws.ToString(entry.Key); !strings.HasSuffix(key, "/") && !strings.HasSuffix(key, "_$folder$") {
				files = append(files, File{Path: o.root + key, Size: aws.ToInt64(entry.Size), etag: aws.ToString(entry.ETag)})
			}
		}
	}
	return files, nil
}

func (buckets) children(ctx context.Context, folder string) ([]File, error) {
	o, err := objectAt(ctx, folder)
	if err != nil {
		return nil, err
	}
	return o.list(ctx, o.folder(), new("/"))
}

func (buckets) search(ctx context.Context, prefix string, g glob) (Listing, error) {
	o, err := objectAt(ctx, prefix)
	if err != nil {
		return Listing{}, err
	}
	files, err := o.list(ctx, o.key, nil)
	listing := Listing{IsFolder: g == nil && len(files) > 0, prefix: prefix, folders: map[string]bool{}}
	for _, file := range files {
		for folder := Parent(file.Path); !listing.folders[folder]; folder = Parent(folder) {
			listing.folders[folder] = true
		}
	}
	base := strings.LastIndexByte(prefix, '/') + 1
	listing.Files = slices.DeleteFunc(files, func(file File) bool {
		return file.Size == 0 && listing.folders[file.Path] || !g.takes(strings.Split(file.Path[base:], "/"), false)
	})
	return listing, err
}
