package comment

import (
	"fmt"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func replyMarker(namespace, key string) string {
	return "<!-- magos-reply " + namespace + " " + key + " -->"
}

// IsReply reports a comment that begins as WriteReply would begin this one.
func IsReply(body, namespace string, reply api.Reply) bool {
	return strings.HasPrefix(body, replyMarker(namespace, reply.Key))
}

// WriteReply makes the comment that answers a command.
func WriteReply(namespace string, reply api.Reply, limit int) string {
	body := fmt.Sprintf("%s\n**Magos** (%s) to %s: %s\n", replyMarker(namespace, reply.Key), code(namespace),
		code(reply.To), reply.Text)
	if len(reply.Details) > 0 {
		body += "\n" + fenced(remarks(reply.Details), limit-len(body)-reserve)
	}
	return body
}
