package location

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
)

// stallLimit is how long a connection may be silent before it counts as broken.
const stallLimit = time.Minute

// clients keeps a client, with its connections and credentials, for as long as
// the environment that made it stays the same.
var clients struct {
	sync.Mutex
	environment string
	client      *s3.Client
}

func s3Client(ctx context.Context) (*s3.Client, error) {
	clients.Lock()
	defer clients.Unlock()
	environment := strings.Join(os.Environ(), "\x00")
	if clients.client != nil && clients.environment == environment {
		return clients.client, nil
	}
	transport := awshttp.NewBuildableClient().WithReadTimeout(stallLimit).WithTransportOptions(func(t *http.Transport) {
		t.MaxIdleConnsPerHost = t.MaxIdleConns
	})
	settings, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithHTTPClient(transport), awsconfig.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, fmt.Errorf("the AWS settings: %w", err)
	}
	settings.Region = cmp.Or(settings.Region, "us-east-1")
	clients.environment, clients.client = environment, s3.NewFromConfig(settings, func(options *s3.Options) {
		if options.BaseEndpoint != nil {
			// Other stores seldom have a host name for each bucket, or AWS's newer checksums.
			options.UsePathStyle, options.RequestChecksumCalculation = true, aws.RequestChecksumCalculationWhenRequired
		}
	})
	return clients.client, nil
}

// object is a key in a bucket.
type object struct {
	client *s3.Client
	// root is s3://BUCKET/, as the user spelled it.
	root        string
	bucket, key string
}

func objectAt(ctx context.Context, path string) (o object, err error) {
	scheme, rest, _ := strings.Cut(path, "://")
	o.bucket, o.key, _ = strings.Cut(rest, "/")
	if o.bucket == "" || strings.ContainsAny(o.bucket, ":@"+wildcards) {
		return o, errors.New("an S3 address is s3://BUCKET/PATH; keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and a host in AWS_ENDPOINT_URL")
	}
	o.root = scheme + "://" + o.bucket + "/"
	o.client, err = s3Client(ctx)
	return o, err
}

// explain cuts an answer of the store down to its cause, and says what to do.
func (o object) explain(err error) error {
	if unsent, ok := errors.AsType[*url.Error](err); ok && strings.Contains(unsent.URL, o.bucket) {
		return fmt.Errorf("S3 cannot be reached: %w", unsent.Err)
	}
	var response *awshttp.ResponseError
	var answer smithy.APIError
	if !errors.As(err, &response) || !errors.As(err, &answer) {
		return err
	}
	cause := strings.TrimSuffix(cmp.Or(answer.ErrorMessage(), answer.ErrorCode()), ".")
	switch region := response.Response.Header.Get("X-Amz-Bucket-Region"); {
	case region != "" && region != o.client.Options().Region:
		return fmt.Errorf("the bucket is in another region; set AWS_REGION=%s", region)
	case answer.ErrorCode() == "NoSuchBucket":
		return fmt.Errorf("there is no bucket %q", o.bucket)
	case response.HTTPStatusCode() == http.StatusNotFound:
		return fs.ErrNotExist
	case response.HTTPStatusCode() == http.StatusPreconditionFailed:
		return ErrChanged
	case response.HTTPStatusCode() == http.StatusForbidden:
		return fmt.Errorf("%w (%s); check the AWS credentials, and what they may do in the bucket", fs.ErrPermission, cause)
	}
	return fmt.Errorf("S3 answered %d (%s)", response.HTTPStatusCode(), cause)
}
