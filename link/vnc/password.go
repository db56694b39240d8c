package vnc

import (
	"crypto/aes"
	"crypto/des"
	"crypto/md5"
	"crypto/rand"
	"errors"
	"math/big"
	"math/bits"
	"slices"

	"github.com/lootrig/lootrig/internal/status"
)

const challengeSize = 16

// answerChallenge proves a password, of which the protocol uses eight bytes, each mirrored.
func answerChallenge(challenge []byte, password string) []byte {
	var key [8]byte
	copy(key[:], password)
	for i := range key {
		key[i] = bits.Reverse8(key[i])
	}
	cipher, _ := des.NewCipher(key[:]) // the key has the right length
	answer := make([]byte, challengeSize)
	cipher.Encrypt(answer, challenge)
	cipher.Encrypt(answer[8:], challenge[8:])
	return answer
}

// answerApple reads the server's half of a Diffie-Hellman exchange, and gives the credentials, encrypted, with our half.
func answerApple(in *wire, user, password string) message {
	const field, longestKey = 64, 1024
	generator, size := big.NewInt(int64(in.u16())), min(in.u16(), longestKey)
	number := func() *big.Int { return new(big.Int).SetBytes(in.fill(make([]byte, size))) }
	prime, theirs := number(), number()
	if prime.Sign() == 0 {
		in.fail(errors.New("the server's key is not valid"))
	}
	if max(len(user), len(password)) >= field {
		in.fail(status.Wrong.Errorf("this server takes a user name and a password of at most %d bytes", field-1))
	}
	if in.err != nil {
		return nil
	}
	secret, _ := rand.Int(rand.Reader, prime) // the system's source does not fail
	power := func(base *big.Int) []byte { return new(big.Int).Exp(base, secret, prime).FillBytes(make([]byte, size)) }
	credentials := make([]byte, 2*field)
	_, _ = rand.Read(credentials)
	copy(credentials, user+"\x00")
	copy(credentials[field:], password+"\x00")
	key := md5.Sum(power(theirs))
	cipher, _ := aes.NewCipher(key[:]) // the key has the right length
	for block := range slices.Chunk(credentials, aes.BlockSize) {
		cipher.Encrypt(block, block)
	}
	return append(credentials, power(generator)...)
}
