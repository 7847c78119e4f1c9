package location

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// maxResumes bounds how often a range is taken up again with no byte in between.
// The client retries each request by itself, but not a body that breaks off.
const maxResumes = 3

func (b buckets) read(ctx context.Context, file File, offset, length int64) (io.ReadCloser, error) {
	o, err := objectAt(ctx, file.Stored())
	if err != nil {
		return nil, err
	}
	r := &objectRange{offset: offset, end: offset + length}
	r.request = func() (io.ReadCloser, error) { return o.get(ctx, file.etag, r.offset, r.end) }
	// One answer holds one version to its end, even if that is replaced meanwhile.
	if longAnswer := int64(1 << 20); length == file.Size && length > longAnswer {
		r.confirm = func() error {
			now, err := b.stat(ctx, file.Stored())
			if errors.Is(err, fs.ErrNotExist) || err == nil && !sameTag(now.etag, file.etag) {
				return ErrChanged
			}
			return err
		}
	}
	if r.body, err = r.request(); err != nil {
		return nil, err
	}
	return r, nil
}

// sameTag allows for stores that leave the quotes out of a listing.
func sameTag(a, b string) bool { return strings.Trim(a, `"`) == strings.Trim(b, `"`) }

func (o object) get(ctx context.Context, etag string, offset, end int64) (io.ReadCloser, error) {
	answer, err := o.client.GetObject(ctx, &s3.GetObjectInput{
		Bucket: &o.bucket, Key: &o.key, IfMatch: &etag, Range: new(fmt.Sprintf("bytes=%d-%d", offset, end-1)),
	})
	switch err = o.explain(err); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrChanged
	case err != nil:
		return nil, err
	case !sameTag(aws.ToString(answer.ETag), etag): // Some stores ignore If-Match.
		return nil, errors.Join(ErrChanged, answer.Body.Close())
	case answer.ContentLength != nil && *answer.ContentLength != end-offset:
		return nil, errors.Join(errors.New("the store did not send the range that was asked for"), answer.Body.Close())
	}
	return answer.Body, nil
}

// objectRange streams the bytes [offset, end) of an object.
type objectRange struct {
	offset, end int64
	body        io.ReadCloser
	request     func() (io.ReadCloser, error)
	// confirm, if set, must succeed before the last byte is given.
	confirm func() error
}

func (r *objectRange) Read(buffer []byte) (int, error) {
	if r.offset == r.end {
		return 0, io.EOF
	}
	for resumes := 0; ; resumes++ {
		n, err := r.body.Read(buffer)
		if r.offset += int64(n); r.offset == r.end && r.confirm != nil {
			if err := r.confirm(); err != nil {
				r.offset -= int64(n)
				return 0, err
			}
		}
		if n > 0 || err == nil {
			return n, nil
		}
		if resumes == maxResumes {
			return 0, fmt.Errorf("the connection to S3 keeps breaking: %w", err)
		}
		_ = r.body.Close()
		body, err := r.request()
		if err != nil {
			return 0, err
		}
		r.body = body
	}
}

func (r *objectRange) Close() error { return r.body.Close() }

// create gathers the file on the disk, since a request that is signed or retried
// must read it more than once.
func (buckets) create(ctx context.Context, path string) (Pending, error) {
	o, err := objectAt(ctx, path)
	if err != nil {
		return nil, err
	}
	spool, err := os.CreateTemp("", "kindred-")
	if err != nil {
		return nil, err
	}
	put := func() error {
		size, err := spool.Seek(0, io.SeekCurrent)
		if err == nil {
			_, err = o.client.PutObject(ctx, &s3.PutObjectInput{Bucket: &o.bucket, Key: &o.key, Body: io.NewSectionReader(spool, 0, size)})
		}
		return o.explain(err)
	}
	return pendingObject{spool, put}, os.Remove(spool.Name())
}

type pendingObject struct {
	*os.File
	put func() error
}

func (p pendingObject) Commit() error  { return p.put() }
func (p pendingObject) Cleanup() error { return p.Close() }

func (buckets) remove(ctx context.Context, path string) error {
	o, err := objectAt(ctx, path)
	if err == nil {
		_, err = o.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &o.bucket, Key: &o.key})
	}
	return o.explain(err)
}
