//go:build unix

package torture

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"regexp"
	"testing"
	"time"
)

// cut is a way to break a connection at the COMMIT of a transaction that has written.
type cut int

const (
	// beforeCommit loses the COMMIT, so the database rolls back.
	beforeCommit cut = iota
	// afterCommit loses its answer.
	afterCommit
	// delayedCommit hangs up on the instance first, and delivers the COMMIT while it is already retrying.
	delayedCommit

	commitDelay = 150 * time.Millisecond
)

// cutter hands a cut to the next connection that is about to commit.
type cutter chan cut

// flight is what a client sends before it waits for an answer.
type flight struct {
	data []byte
	// uncommitted is the flight up to its COMMIT. It is nil if there is none.
	uncommitted []byte
	writes      bool
}

// protocol returns a reader of one connection's flights.
type protocol func(*bufio.Reader) func() (flight, error)

var writing = regexp.MustCompile(`(?i)(^|;)\s*(insert|update|delete) `)

// proxy returns the loopback address of a proxy for the database at the address.
func (cuts cutter) proxy(t *testing.T, address string, speak protocol) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			instance, err := listener.Accept()
			if err != nil {
				return
			}
			go cuts.relay(instance, address, speak(bufio.NewReader(instance)))
		}
	}()
	return listener.Addr().String()
}

// relay ignores errors in writing: the next read fails too.
func (cuts cutter) relay(instance net.Conn, address string, next func() (flight, error)) {
	defer instance.Close()
	database, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer database.Close()
	go func() {
		defer instance.Close()
		// Not io.Copy, which would stop taking the answer once the instance is cut off.
		for buffer := make([]byte, 16<<10); ; {
			n, err := database.Read(buffer)
			if _, _ = instance.Write(buffer[:n]); err != nil {
				return
			}
		}
	}()
	for wrote := false; ; {
		f, err := next()
		if err != nil {
			return
		}
		if wrote = wrote || f.writes; wrote && f.uncommitted != nil {
			select {
			case how := <-cuts:
				how.apply(instance, database, f)
				return
			default:
				wrote = false
			}
		}
		_, _ = database.Write(f.data)
	}
}

func (how cut) apply(instance, database net.Conn, f flight) {
	// From here on the instance hears nothing. MySQL's answer to a text without its COMMIT would pass for a success.
	_ = instance.SetWriteDeadline(time.Unix(1, 0))
	if how == beforeCommit {
		_, _ = database.Write(f.uncommitted)
		return
	}
	if how == delayedCommit {
		instance.Close()
		time.Sleep(commitDelay)
	}
	_, _ = database.Write(f.data)
	// A server that saw the connection close might give up on the commit.
	time.Sleep(commitDelay)
}

// readFramed reads a header, and as many more bytes as size finds in it.
func readFramed(r io.Reader, headerSize int, size func(header []byte) int) ([]byte, error) {
	message := make([]byte, headerSize)
	if _, err := io.ReadFull(r, message); err != nil {
		return nil, err
	}
	message = append(message, make([]byte, size(message))...)
	_, err := io.ReadFull(r, message[headerSize:])
	return message, err
}

func speakPostgres(r *bufio.Reader) func() (flight, error) {
	prepared := map[string][]byte{}
	size := func(header []byte) int { return int(binary.BigEndian.Uint32(header[len(header)-4:])) - 4 }
	return func() (f flight, err error) {
		// The startup and cancel messages have no type, so they begin with their length's high byte.
		if first, _ := r.Peek(1); bytes.Equal(first, []byte{0}) {
			f.data, err = readFramed(r, 4, size)
			return f, err
		}
		for f.data = []byte{}; ; {
			message, err := readFramed(r, 5, size)
			if err != nil {
				return f, err
			}
			var statement []byte
			switch fields := bytes.SplitN(message[5:], []byte{0}, 3); message[0] {
			case 'P': // Parse: the name, and the text
				prepared[string(fields[0])] = fields[1]
			case 'B': // Bind: the portal, and the name
				statement = prepared[string(fields[1])]
			case 'Q':
				statement = fields[0]
			}
			if f.writes = f.writes || writing.Match(statement); bytes.EqualFold(statement, []byte("commit")) {
				f.uncommitted = f.data
			}
			// Parse, Bind, Describe, Execute and Close are not answered until a later message.
			if f.data = append(f.data, message...); bytes.IndexByte([]byte("PBDEC"), message[0]) < 0 {
				return f, nil
			}
		}
	}
}

var endsInCommit = regexp.MustCompile(`(?i)(^|;)\s*commit;?$`)

func speakMySQL(r *bufio.Reader) func() (flight, error) {
	const query = 3
	size := func(header []byte) int { return int(binary.LittleEndian.Uint32(header) & 0xffffff) }
	return func() (f flight, err error) {
		if f.data, err = readFramed(r, 4, size); err != nil || len(f.data) < 5 || f.data[3] != 0 || f.data[4] != query {
			return f, err
		}
		text := f.data[5:]
		f.writes = writing.Match(text)
		if at := endsInCommit.FindIndex(text); at != nil {
			f.uncommitted = append(binary.LittleEndian.AppendUint32(nil, uint32(1+at[0])), f.data[4:5+at[0]]...)
		}
		return f, nil
	}
}
