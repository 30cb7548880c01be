package chat

import (
	"strings"
)

const maxSlackSection = 3000

type object = map[string]any

// slackEscaper is all that Slack asks for. It defuses <!channel> and <@user> too.
var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func slack(title string, groups []group) object {
	var blocks []object
	section := func(text object, lines []string) {
		for len(strings.Join(lines, "\n")) > maxSlackSection {
			lines = lines[:len(lines)-1]
		}
		if text["text"] = strings.Join(lines, "\n"); text["text"] != "" {
			blocks = append(blocks, object{"type": "section", "text": text})
		}
	}
	for _, g := range groups {
		var lines, links []string
		for _, text := range g.lines {
			lines = append(lines, slackEscaper.Replace(text))
		}
		for _, to := range g.links {
			links = append(links, "<"+slackEscaper.Replace(to.address)+"|"+to.name+">")
		}
		section(object{"type": "mrkdwn", "verbatim": true}, []string{"*" + g.heading + "*"})
		section(object{"type": "plain_text", "emoji": false}, lines)
		section(object{"type": "mrkdwn", "verbatim": true}, links)
	}
	return object{"text": title, "mrkdwn": false, "unfurl_links": false, "blocks": blocks}
}

// teams uses text runs, because a TextBlock reads Markdown.
func teams(title string, groups []group) object {
	var body []object
	paragraph := func(run object) {
		if run["type"] = "TextRun"; run["text"] != "" {
			body = append(body, object{"type": "RichTextBlock", "inlines": []object{run}})
		}
	}
	for _, g := range groups {
		paragraph(object{"text": g.heading, "weight": "Bolder"})
		for _, text := range g.lines {
			paragraph(object{"text": text})
		}
		var actions []object
		for _, to := range g.links {
			actions = append(actions, object{"type": "Action.OpenUrl", "title": to.name, "url": to.address})
		}
		if actions != nil {
			body = append(body, object{"type": "ActionSet", "actions": actions})
		}
	}
	return object{"type": "message", "summary": title, "attachments": []object{{
		"contentType": "application/vnd.microsoft.card.adaptive",
		"content":     object{"type": "AdaptiveCard", "version": "1.4", "body": body},
	}}}
}
