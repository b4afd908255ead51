package jsonrpc

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
)

func FuzzAStreamIsCutWithoutLoss(f *testing.F) {
	f.Add(Frame(`{"id":1,"method":"a"}`) + "stray\nContent-Type: x\r\n" + Frame(`{"id":"1","result":[]}`) + "content-length:5\n\n{")
	f.Add("Content-Length: -1\r\n\r\nContent-Length: 99999999999\r\n\r\n")
	f.Fuzz(func(t *testing.T, stream string) {
		got := ""
		Each(strings.NewReader(stream), func(m Message) { got += m.Header + m.Body })
		if got != stream {
			t.Errorf("got %q", got)
		}
	})
}

func TestLargeMessagesAreToldApart(t *testing.T) {
	bulk := strings.Repeat("[", 8<<20) + strings.Repeat("]", 8<<20) // a recursive reader would overflow its stack
	for body, want := range map[string]string{
		`{"id":7,"result":` + bulk + `}`: "7 ", `{"result":` + bulk + `,"id":7}`: "7 ",
		`{"id":7,"params":{"result":` + bulk + `},"method":"a"}`: "7 a",
	} {
		got := ""
		if Each(strings.NewReader(Frame(body)), func(m Message) { got = m.ID + " " + m.Method }); got != want {
			t.Errorf("%.30s has the id and method %q", body, got)
		}
	}
}

func TestAPeerFarBehindMakesTheOtherWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		o, room := NewOutbox(w), make(chan bool, 1)
		o.Send(Message{Body: strings.Repeat("x", maxBacklog+1)})
		go func() {
			o.AwaitRoom()
			room <- true
		}()
		if synctest.Wait(); len(room) > 0 {
			t.Error("there is room before the peer reads")
		}
		_, _ = io.CopyN(io.Discard, r, maxBacklog+1)
		<-room
		<-o.Close()
	})
}
