package main

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"
)

// patience bounds every wait for an answer.
const patience = time.Minute

// conn is one kept-alive connection. It costs a fraction of what net/http's client does, which matters
// because the load shares its cores with the server.
type conn struct {
	net.Conn
	reader *bufio.Reader
	// cookie is a header's line, for the console.
	cookie  string
	request []byte
	answer  bytes.Buffer
}

// newKey is random like a UUID, so that it lands anywhere in the index.
func newKey() string {
	return strconv.FormatUint(rand.Uint64()|1<<63, 16)[1:] + strconv.FormatUint(rand.Uint64(), 16)
}

// call sends a request under a new idempotency key, and leaves the body in c.answer.
func (c *conn) call(method, path string, body []byte, want int) error {
	return c.callWithKey(method, path, newKey(), body, want)
}

func (c *conn) callWithKey(method, path, key string, body []byte, want int) error {
	c.request = c.request[:0]
	for _, part := range [...]string{
		method, " ", path, " HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer ", adminKey, "\r\nContent-Type: application/json\r\n",
		c.cookie, "Idempotency-Key: ", key, "\r\nContent-Length: ", strconv.Itoa(len(body)), "\r\n\r\n",
	} {
		c.request = append(c.request, part...)
	}
	c.request = append(c.request, body...)
	if err := c.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	if _, err := c.Write(c.request); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	c.answer.Reset()
	switch _, err := c.answer.ReadFrom(response.Body); {
	case err != nil, response.StatusCode == want:
		return err
	case response.StatusCode == http.StatusServiceUnavailable:
		return errBusy
	}
	return fmt.Errorf("%s %s answered %s: %.300s", method, path, response.Status, c.answer.Bytes())
}

func (c *conn) get(path string) error { return c.call(http.MethodGet, path, nil, http.StatusOK) }

func (c *conn) create(path string, body []byte) error {
	return c.call(http.MethodPost, path, body, http.StatusCreated)
}

// answeredID returns the first id in the last answer.
func (c *conn) answeredID() string {
	_, rest, _ := bytes.Cut(c.answer.Bytes(), []byte(`"id":"`))
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(id)
}
