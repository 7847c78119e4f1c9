package spark

import (
	"context"
	"errors"
	"io"

	"github.com/apache/spark-connect-go/spark/client/base"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// service has the protocol's methods. Apache keeps their generated messages in an
// internal package, so the helpers below infer the types that cannot be named.
type service = base.SparkConnectRPCClient

const (
	servicePath = "/spark.connect.SparkConnectService/"
	clientType  = "kindred"
)

// messagesOf returns an empty request and response for one of the service's methods.
func messagesOf[Request, Response any](func(service, context.Context, *Request, ...grpc.CallOption) (*Response, error)) (*Request, *Response) {
	return new(Request), new(Response)
}

// streamedMessagesOf is [messagesOf] for a method that answers many times.
func streamedMessagesOf[Request, Response any, Stream interface{ Recv() (*Response, error) }](
	func(service, context.Context, *Request, ...grpc.CallOption) (Stream, error),
) (*Request, *Response) {
	return new(Request), new(Response)
}

// allocate points a field at an empty message, and returns that.
func allocate[Message any](field **Message) *Message {
	*field = new(Message)
	return *field
}

// choose picks one of a message's alternatives, then one of that one's, and so on.
func choose(message proto.Message, alternatives ...protoreflect.Name) {
	chosen := message.ProtoReflect()
	for _, name := range alternatives {
		chosen = chosen.Mutable(chosen.Descriptor().Fields().ByName(name)).Message()
	}
}

func (s *session) call(ctx context.Context, method string, request, response proto.Message) error {
	return s.conn.Invoke(metadata.NewOutgoingContext(ctx, s.address.headers), servicePath+method, request, response)
}

// execute runs a statement, and passes on each Arrow stream of its result.
func (s *session) execute(ctx context.Context, sql string, each func(arrow []byte) error) error {
	request, response := streamedMessagesOf(service.ExecutePlan)
	request.SessionId, allocate(&request.UserContext).UserId, request.ClientType = s.id, s.address.user, new(clientType)
	choose(allocate(&request.Plan), "root", "sql")
	request.Plan.GetRoot().GetSql().Query = sql

	ctx, hangUp := context.WithCancel(metadata.NewOutgoingContext(ctx, s.address.headers))
	defer hangUp()
	stream, err := s.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, servicePath+"ExecutePlan")
	if err != nil {
		return err
	}
	// After io.EOF, receiving tells what went wrong.
	if err := stream.SendMsg(request); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for {
		if err := stream.RecvMsg(response); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if batch := response.GetArrowBatch(); batch != nil {
			if err := each(batch.Data); err != nil {
				return err
			}
		}
	}
}

func (s *session) InputFiles(ctx context.Context, sql string) ([]string, error) {
	request, response := messagesOf(service.AnalyzePlan)
	request.SessionId, allocate(&request.UserContext).UserId = s.id, s.address.user
	choose(request, "input_files", "plan", "root", "sql")
	request.GetInputFiles().Plan.GetRoot().GetSql().Query = sql
	err := s.call(ctx, "AnalyzePlan", request, response)
	return response.GetInputFiles().GetFiles(), s.explain(ctx, err)
}

// configure changes a setting of the session, without a statement that Spark would log.
func (s *session) configure(ctx context.Context, key, value string) error {
	request, response := messagesOf(service.Config)
	request.SessionId, allocate(&request.UserContext).UserId = s.id, s.address.user
	choose(allocate(&request.Operation), "set")
	set := request.Operation.GetSet()
	set.Pairs = append(set.Pairs, nil)
	pair := allocate(&set.Pairs[0])
	pair.Key, pair.Value = key, &value
	return s.explain(ctx, s.call(ctx, "Config", request, response))
}

// interrupt stops all the session's jobs.
func (s *session) interrupt(ctx context.Context) error {
	const interruptAll = 1
	request, response := messagesOf(service.Interrupt)
	request.SessionId, allocate(&request.UserContext).UserId, request.InterruptType = s.id, s.address.user, interruptAll
	return s.call(ctx, "Interrupt", request, response)
}

func (s *session) release(ctx context.Context) error {
	request, response := messagesOf(service.ReleaseSession)
	request.SessionId, allocate(&request.UserContext).UserId = s.id, s.address.user
	return s.call(ctx, "ReleaseSession", request, response)
}

// exceptions returns the messages of a failure's chain of exceptions, if the server still has it.
func (s *session) exceptions(ctx context.Context, errorID string) (messages []string) {
	request, response := messagesOf(service.FetchErrorDetails)
	request.SessionId, allocate(&request.UserContext).UserId, request.ErrorId = s.id, s.address.user, errorID
	if s.call(ctx, "FetchErrorDetails", request, response) == nil {
		for _, exception := range response.Errors {
			messages = append(messages, exception.Message)
		}
	}
	return messages
}
