package nanokvm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"time"

	"github.com/lootrig/lootrig/internal/status"
)

const callLimit, replyLimit = 30 * time.Second, 1 << 20

type fields map[string]any

type api struct {
	// client keeps the cookie of the sign-in.
	client http.Client
	base   url.URL
	user   *url.Userinfo
}

func newAPI(client *http.Client, address *url.URL) *api {
	a := &api{client: *client, base: *address, user: address.User}
	a.base.User = nil
	a.client.Jar, _ = cookiejar.New(nil) // it fails only for options
	return a
}

func (a *api) name() string { return "nanokvm://" + a.base.Host }

func (a *api) url(path string) string { return a.base.JoinPath("api", path).String() }

// refusal is the server's reason, which comes with the status 200.
type refusal struct {
	Code int
	Msg  string
}

func (r refusal) Error() string { return fmt.Sprintf("%.300q", r.Msg) }

func (a *api) signIn(ctx context.Context) error {
	const wrongPassword = -2
	if a.user == nil {
		return nil // it may ask for none
	}
	password, _ := a.user.Password()
	err := a.post(ctx, "auth/login", fields{"username": a.user.Username(), "password": url.QueryEscape(obscure(password))})
	if refused, ok := errors.AsType[refusal](err); ok && refused.Code == wrongPassword {
		return errRefused
	}
	return err
}

var errRefused = status.Wrong.Errorf("the NanoKVM refused the user or password, or the user may not do that; write USER@HOST and ?password_secret=NAME")

// obscure encrypts a password as the server expects, which is as "openssl enc -aes-256-cbc -md md5" does. Every NanoKVM has this phrase.
func obscure(password string) string {
	const phrase = "nanokvm-sipeed-2024"
	salt := []byte(rand.Text()[:8])
	var keyAndIV, block []byte
	for len(keyAndIV) < 32+aes.BlockSize {
		sum := md5.Sum(slices.Concat(block, []byte(phrase), salt))
		block = sum[:]
		keyAndIV = append(keyAndIV, block...)
	}
	padding := aes.BlockSize - len(password)%aes.BlockSize
	data := append([]byte(password), bytes.Repeat([]byte{byte(padding)}, padding)...)
	key, _ := aes.NewCipher(keyAndIV[:32]) // it has the right length
	cipher.NewCBCEncrypter(key, keyAndIV[32:]).CryptBlocks(data, data)
	return base64.StdEncoding.EncodeToString(slices.Concat([]byte("Salted__"), salt, data))
}

func (a *api) get(ctx context.Context, path string, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	return a.call(ctx, http.MethodGet, path, "", nil, result)
}

func (a *api) post(ctx context.Context, path string, arguments fields) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	body, _ := json.Marshal(arguments) // they are plain values
	return a.call(ctx, http.MethodPost, path, "application/json", bytes.NewReader(body), nil)
}

func (a *api) call(ctx context.Context, method, path, contentType string, body io.Reader, result any) error {
	answer, err := a.send(ctx, method, path, contentType, body)
	if err == nil {
		defer answer.Close()
		err = decode(answer, result)
	}
	if err != nil {
		return status.Broken.Mark(fmt.Errorf("%s/api/%s: %w", a.name(), path, err))
	}
	return nil
}

func (a *api) send(ctx context.Context, method, path, contentType string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, a.url(path), body)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := a.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, cmp.Or(unauthorised(response), errors.New("the server answered "+response.Status))
	}
	return response.Body, nil
}

func unauthorised(response *http.Response) error {
	if response != nil && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden) {
		return errRefused
	}
	return nil
}

func decode(answer io.Reader, result any) error {
	reply := struct {
		refusal
		Data any
	}{refusal{Code: -1}, result}
	if err := json.NewDecoder(io.LimitReader(answer, replyLimit)).Decode(&reply); err != nil {
		return fmt.Errorf("no reply of a NanoKVM: %w", err)
	}
	if reply.Code != 0 {
		return reply.refusal
	}
	return nil
}
