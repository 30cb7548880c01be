package console

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	sessionLifetime    = 12 * time.Hour
	maxSessionsPerUser = 20
	labelSessionUser   = "magosproject.io/user"
)

var errSessionEnded = errors.New("your session has ended")

// sessions keep each token encrypted in the cluster, where every replica finds it. The key is the browser's cookie,
// so neither the cookie nor the object opens anything alone.
type sessions struct {
	client    kube.Client
	namespace string
}

func (s sessions) objectOf(cookie string) (*api.ConsoleSession, cipher.AEAD) {
	name, key := sha256.Sum256([]byte("name/"+cookie)), sha256.Sum256([]byte("key/"+cookie))
	block, _ := aes.NewCipher(key[:])                // The key has the right size,
	sealer, _ := cipher.NewGCMWithRandomNonce(block) // and so has the block.
	meta := metav1.ObjectMeta{Namespace: s.namespace, Name: hex.EncodeToString(name[:16])}
	return &api.ConsoleSession{ObjectMeta: meta}, sealer
}

func (s sessions) begin(ctx context.Context, user, token string) (cookie string, _ error) {
	if err := s.prune(ctx, shorthash.Of(user)); err != nil {
		return "", err
	}
	cookie = rand.Text()
	session, sealer := s.objectOf(cookie)
	session.Labels = map[string]string{labelSessionUser: shorthash.Of(user)}
	session.User, session.SealedToken = user, sealer.Seal(nil, nil, []byte(token), nil)
	return cookie, s.client.Create(ctx, session)
}

func (s sessions) token(ctx context.Context, cookie string) (string, error) {
	session, sealer := s.objectOf(cookie)
	session, err := kube.Find[api.ConsoleSession](ctx, s.client, s.namespace, session.Name)
	if err != nil {
		return "", err
	}
	if session == nil || isExpired(session) {
		return "", errSessionEnded
	}
	token, err := sealer.Open(nil, nil, session.SealedToken, nil)
	if err != nil {
		return "", errSessionEnded
	}
	return string(token), nil
}

func (s sessions) end(ctx context.Context, cookie string) error {
	session, _ := s.objectOf(cookie)
	return kube.IgnoreNotFound(s.client.Delete(ctx, session))
}

func isExpired(session *api.ConsoleSession) bool {
	return time.Since(session.CreationTimestamp.Time) > sessionLifetime
}

// prune deletes the expired sessions, and makes room for one more of this user's.
func (s sessions) prune(ctx context.Context, userLabel string) error {
	var list api.ConsoleSessionList
	if err := s.client.List(ctx, kube.Query{Namespace: s.namespace}, &list); err != nil {
		return err
	}
	slices.SortFunc(list.Items, func(a, b api.ConsoleSession) int {
		return b.CreationTimestamp.Compare(a.CreationTimestamp.Time)
	})
	own := 0
	unwanted := slices.DeleteFunc(list.Items, func(session api.ConsoleSession) bool {
		isOwn := session.Labels[labelSessionUser] == userLabel
		if isOwn {
			own++
		}
		return !isExpired(&session) && (!isOwn || own < maxSessionsPerUser)
	})
	return parallel.ForEach(ctx, unwanted, func(session *api.ConsoleSession) error {
		return kube.IgnoreNotFound(s.client.Delete(ctx, session))
	})
}
