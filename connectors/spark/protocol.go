package spark

import (
	"context"
	"errors"
	"fmt"
	"io"

	_ "github.com/apache/spark-connect-go/spark/client/base" // Registers the messages, whose Go types are internal.
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

const service = "/spark.connect.SparkConnectService/"

func newMessage(name string) proto.Message {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		panic("spark: the protocol has no message " + name)
	}
	return kind.New().Interface()
}

func field(message protoreflect.Message, name protoreflect.Name) protoreflect.Value {
	return message.Get(message.Descriptor().Fields().ByName(name))
}

// request makes a method's request from its own fields, in protobuf's text format.
func (s *session) request(method, fields string) (proto.Message, error) {
	request := newMessage(method + "Request")
	text := fmt.Sprintf(`session_id: %q user_context { user_id: %q } client_type: "kindred" %s`, s.id, s.address.user, fields)
	if prototext.Unmarshal([]byte(text), request) != nil {
		// The cause would quote the text, which may be a secret.
		return nil, errors.New("a setting is not UTF-8 text, which is all that Spark takes")
	}
	return request, nil
}

func (s *session) call(ctx context.Context, method, fields string) (protoreflect.Message, error) {
	request, err := s.request(method, fields)
	if err != nil {
		return nil, err
	}
	response := newMessage(method + "Response")
	return response.ProtoReflect(), s.conn.Invoke(metadata.NewOutgoingContext(ctx, s.address.headers), service+method, request, response)
}

func (s *session) stream(ctx context.Context, method, fields string) (grpc.ClientStream, error) {
	request, err := s.request(method, fields)
	if err != nil {
		return nil, err
	}
	stream, err := s.conn.NewStream(metadata.NewOutgoingContext(ctx, s.address.headers), &grpc.StreamDesc{ServerStreams: true}, service+method)
	if err != nil {
		return nil, err
	}
	// After io.EOF, receiving tells what went wrong.
	if err := stream.SendMsg(request); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return stream, stream.CloseSend()
}
