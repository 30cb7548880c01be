package decide

import (
	"fmt"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/forge"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
)

const (
	// maxStrangers is how many people without write access get a reply on one pull request. Each gets one.
	maxStrangers = 3
	// maxUnanswered bounds the commands and the replies that wait, and so the status.
	maxUnanswered = 20
	// maxDetailBytes bounds what one reply quotes.
	maxDetailBytes = 16 << 10
)

const helpText = "These are the commands. Write one as a comment of its own. All but the last need write access.\n\n" +
	"| Command | Does |\n|---|---|\n" +
	"| `magos plan [WORKSPACE...]` | Makes the previews again |\n" +
	"| `magos apply [WORKSPACE...]` | Applies the changes that are shown, once another writer has approved them. " +
	"Each Workspace then follows this pull request until it is merged or closed. |\n" +
	"| `magos unlock` | Lets those Workspaces go. Their plans back to the base wait for approval. |\n" +
	"| `magos help` | Shows this |"

// Heard is an unread comment that is a command, or looks like one.
type Heard struct {
	forge.Command
	Comment  forgeapi.Comment
	MayWrite bool
}

// Hear picks the unread commands, oldest first. Of a pull request that is seen for the first time, only the last
// comment counts as unread, since the others may have been answered before its PullRequest was lost.
func Hear(status *api.PullRequestStatus, comments []forgeapi.Comment) (heard []Heard) {
	if status.Head == "" {
		comments = comments[max(len(comments)-1, 0):]
	}
	for _, c := range comments {
		if command := forge.ParseCommand(c.Body); c.ID > status.LastComment && command.Verb != "" {
			heard = append(heard, Heard{Command: command, Comment: c})
		}
	}
	return heard
}

// reply queues a comment. key tells it from the other replies to the same command.
func reply(status *api.PullRequestStatus, to api.Command, key, text string, details ...string) {
	talk := &status.Conversation
	talk.Count++
	next := api.Reply{Number: talk.Count, Key: fmt.Sprint(to.ID, key), To: to.By, Text: text}
	size := 0
	for i, detail := range details {
		if size += len(detail); size > maxDetailBytes && i > 0 {
			next.Details = append(next.Details, fmt.Sprintf("And %d more, which magos previews shows.", len(details)-i))
			break
		}
		next.Details = append(next.Details, fmt.Sprintf("%.*s", maxDetailBytes, detail))
	}
	// A conversation that is locked takes none, so the oldest make way.
	waiting := dueReplies(status)
	talk.Replies = append(waiting[max(len(waiting)-maxUnanswered+1, 0):], next)
}

// dueReplies are those that are not known to have been written.
func dueReplies(status *api.PullRequestStatus) []api.Reply {
	return slices.DeleteFunc(slices.Clone(status.Conversation.Replies),
		func(r api.Reply) bool { return r.Number <= status.Told.Replied })
}

// answerAll answers what needs nothing but the comment, and keeps the writers' other commands for their turn.
func answerAll(status *api.PullRequestStatus, f ForgeFacts, isNewHead bool) {
	talk := &status.Conversation
	for _, heard := range f.Heard {
		command := api.Command{
			ID: heard.Comment.ID, Verb: string(heard.Verb), Workspaces: heard.Workspaces,
			By: heard.Comment.Author.Name, Head: status.Head,
		}
		if heard.Verb == forge.Atlantis && talk.AtlantisHinted {
			continue // Atlantis may still be at work beside the product.
		}
		if !heard.MayWrite {
			if slices.Contains(talk.Strangers, command.By) || len(talk.Strangers) >= maxStrangers {
				continue
			}
			talk.Strangers = append(talk.Strangers, command.By)
		}
		talk.AtlantisHinted = talk.AtlantisHinted || heard.Verb == forge.Atlantis
		if text, details := answerAtOnce(status, heard, f, isNewHead); text != "" {
			reply(status, command, "", text, details...)
		} else if heard.Verb == forge.Plan {
			replan(status, command, f.Previewed)
		} else {
			talk.Commands = append(talk.Commands, command)
		}
	}
}

// answerAtOnce is empty for a command that is to be followed.
func answerAtOnce(status *api.PullRequestStatus, heard Heard, f ForgeFacts, isNewHead bool) (string, []string) {
	written := heard.Comment.Created
	switch {
	case heard.Verb == forge.Help:
		return helpText, nil
	case heard.Verb == forge.Mistyped:
		return "That is no command. Write `magos plan` or `magos apply`, with nothing after it but the names of " +
			"Workspaces, or `magos unlock` or `magos help`.", nil
	case heard.Verb == forge.Atlantis:
		return "Here the commands begin with `magos`, and take the names of Workspaces in place of `-p` and `-d`. " +
			"`magos help` lists them.", nil
	case !heard.MayWrite && f.RightsFault != nil:
		return "Nothing was done, since the forge does not say who may write.", []string{f.RightsFault.Error()}
	case !heard.MayWrite:
		return "Nothing was done. That command needs write access to the repository.", nil
	case heard.Comment.Updated.Sub(written) >= time.Second: // Others than its author can edit a comment.
		return "Nothing was done, since that comment has been edited. Write a new one.", nil
	case len(status.Conversation.Commands) >= maxUnanswered:
		return "Nothing was done, since too many commands wait for their answers.", nil
	case heard.Verb == forge.Unlock:
		return "", nil
	case isNewHead && (heard.Verb == forge.Apply || status.Fork):
		return "Nothing was done, since the pull request has a new commit. Read that, and comment again.", nil
	case heard.Verb == forge.Apply && (status.Shown == nil || written.Before(status.Shown.Time.Time)):
		return "Nothing was applied, since the previews of this commit had not been shown yet. " +
			"Comment again once they are, and have been approved.", nil
	default:
		return "", nil
	}
}

// replan has previews made again. A fork that waits has none to name, and gets them all.
func replan(status *api.PullRequestStatus, command api.Command, previewed []string) {
	if len(command.Workspaces) == 0 || awaitsCommand(status) {
		status.Command, status.CommandFault = command.ID, ""
		reply(status, command, "", "Planning. The first comment will show the previews.")
		return
	}
	if unknown := lacking(command.Workspaces, previewed); len(unknown) > 0 {
		reply(status, command, "", "Nothing was planned.", unknown...)
		return
	}
	talk := &status.Conversation
	if talk.Replans == nil {
		talk.Replans = map[string]int64{}
	}
	for _, name := range command.Workspaces {
		talk.Replans[name] = command.ID
	}
	reply(status, command, "", "Planning these again. The first comment will show the previews.",
		command.Workspaces...)
}

// lacking has a sentence for each name that has no preview.
func lacking(named, previewed []string) (sentences []string) {
	for _, name := range named {
		if !slices.Contains(previewed, name) {
			sentences = append(sentences, fmt.Sprintf("The pull request affects no Workspace named %s here.", name))
		}
	}
	return sentences
}

// planCommand is the ID of the latest "magos plan" that covers a Workspace.
func planCommand(status *api.PullRequestStatus, workspace string) int64 {
	return max(status.Command, status.Conversation.Replans[workspace])
}
