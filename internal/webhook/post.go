package webhook

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/stockade/stockade/internal/budget"
	"github.com/stockade/stockade/internal/shop"
)

const (
	// answerWithin is the least that the specification recommends.
	answerWithin = 15 * time.Second
	// mostRead is how much of an answer is read so that its connection can be used again. None is kept.
	mostRead = 64 << 10
)

// client has no proxy, whatever the environment says: the policy would check the proxy's address
// instead of the receiver's. It follows no redirect.
func (p AddressPolicy) client() *http.Client {
	return &http.Client{
		Timeout:       answerWithin,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:            (&net.Dialer{Timeout: answerWithin, Control: p.control}).DialContext,
			TLSHandshakeTimeout:    answerWithin,
			MaxIdleConnsPerHost:    4 * (freshWorkers + retryWorkers),
			IdleConnTimeout:        time.Minute,
			MaxResponseHeaderBytes: mostRead,
			DisableCompression:     true,
		},
	}
}

// receiver is where to send, and what to sign with.
type receiver struct {
	url     string
	signers []*standardwebhooks.Webhook
}

func (h *hook) receiver(now shop.Time) (*receiver, error) {
	r := &receiver{url: h.url}
	for _, secret := range h.liveSecrets(now) {
		signer, err := standardwebhooks.NewWebhook(secret.Text)
		if err != nil {
			return nil, err
		}
		r.signers = append(r.signers, signer)
	}
	return r, nil
}

func (r *receiver) request(ctx context.Context, id string, body *payload) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, nil)
	if err != nil {
		return nil, err
	}
	now, signatures := time.Now(), make([]string, len(r.signers))
	for i, signer := range r.signers {
		if signatures[i], err = signer.Sign(id, now, body.json); err != nil {
			return nil, err
		}
	}
	request.ContentLength, request.GetBody = int64(len(body.json)), body.open
	header := request.Header
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", "Stockade")
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	// This is not sent. It lets net/http try again at once if a kept connection turns out to be closed.
	header["Idempotency-Key"] = nil
	return request, nil
}

// post makes one attempt.
func (r *receiver) post(ctx context.Context, client *http.Client, id string, body *payload) answer {
	if len(body.json) > budget.Free {
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		defer cancel(nil)
		body.cut = func() { cancel(errTooSlow) }
	}
	request, err := r.request(ctx, id, body)
	if err == nil {
		request.Body, err = body.open()
	}
	if err != nil {
		return unanswered(err)
	}
	response, err := client.Do(request)
	if err != nil {
		return unanswered(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, mostRead) // the status is the whole answer
	a := answer{status: response.StatusCode}
	if a.status/100 != 2 {
		a.failure = strings.TrimSpace("answered " + strconv.Itoa(a.status) + " " + http.StatusText(a.status))
		a.retryAfter = parseRetryAfter(response.Header.Get("Retry-After"), time.Now())
	}
	if a.status/100 == 3 {
		a.failure += ", and redirects are not followed"
	}
	return a
}

// unanswered leaves out the URL, which may be a secret. The rest can quote whatever the receiver sent.
func unanswered(err error) answer {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	const longest = 300
	text := strings.ReplaceAll(err.Error(), "\x00", "")
	return answer{failure: strings.ToValidUTF8(text[:min(len(text), longest)], "?")}
}
