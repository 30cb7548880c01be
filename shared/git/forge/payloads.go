package forge

import (
	"cmp"
	"encoding/json"
	"regexp"
)

// fullRef expands a short name. A kind that is unknown leaves it short, which stands for any ref.
func fullRef(kind, name string) string {
	return map[string]string{"branch": "refs/heads/", "tag": "refs/tags/"}[kind] + name
}

func readGitHub(payload []byte) (*change, error) {
	var p struct {
		Ref, After string
		RefType    string `json:"ref_type"`
		Repository struct {
			CloneURL string `json:"clone_url"`
			SSHURL   string `json:"ssh_url"`
			HTMLURL  string `json:"html_url"`
		}
	}
	err := json.Unmarshal(payload, &p)
	return &change{
		urls: []string{p.Repository.CloneURL, p.Repository.SSHURL, p.Repository.HTMLURL},
		refs: []string{fullRef(p.RefType, p.Ref)}, commit: p.After,
	}, err
}

func readGitLab(payload []byte) (*change, error) {
	var p struct {
		Ref, After string
		Project    struct {
			HTTPURL string `json:"git_http_url"`
			SSHURL  string `json:"git_ssh_url"`
			WebURL  string `json:"web_url"`
		}
	}
	err := json.Unmarshal(payload, &p)
	return &change{
		urls: []string{p.Project.HTTPURL, p.Project.SSHURL, p.Project.WebURL}, refs: []string{p.Ref}, commit: p.After,
	}, err
}

type bitbucketLink struct{ Href string }

func readBitbucketCloud(payload []byte) (*change, error) {
	type ref struct {
		Type, Name string
		Target     struct{ Hash string }
	}
	var p struct {
		Repository struct{ Links struct{ HTML bitbucketLink } }
		Push       struct{ Changes []struct{ New, Old ref } }
	}
	err := json.Unmarshal(payload, &p)
	moved := &change{urls: []string{p.Repository.Links.HTML.Href}}
	for _, c := range p.Push.Changes {
		named := cmp.Or(c.New, c.Old) // A deletion has only the old.
		moved.refs, moved.commit = append(moved.refs, fullRef(named.Type, named.Name)), c.New.Target.Hash
	}
	return moved, err
}

var bitbucketPage = regexp.MustCompile(`^(.+)/projects/([^/]+)/repos/([^/]+)/browse$`)

func readBitbucketDataCenter(payload []byte) (*change, error) {
	var p struct {
		Repository struct {
			Links struct{ Clone, Self []bitbucketLink }
		}
		Changes []struct{ RefID, ToHash string }
	}
	err := json.Unmarshal(payload, &p)
	moved := &change{}
	for _, link := range p.Repository.Links.Clone {
		moved.urls = append(moved.urls, link.Href)
	}
	for _, link := range p.Repository.Links.Self {
		if page := bitbucketPage.FindStringSubmatch(link.Href); page != nil && len(moved.urls) == 0 {
			moved.urls = append(moved.urls, page[1]+"/scm/"+page[2]+"/"+page[3]+".git")
		}
	}
	for _, c := range p.Changes {
		moved.refs, moved.commit = append(moved.refs, c.RefID), c.ToHash
	}
	return moved, err
}

func readAzureDevOps(payload []byte) (*change, error) {
	var envelope struct {
		ID, EventType string
		Resource      json.RawMessage
	}
	if err := json.Unmarshal(payload, &envelope); err != nil || envelope.EventType != "git.push" {
		return nil, err
	}
	var p struct {
		Repository struct{ RemoteURL, SSHURL string }
		RefUpdates []struct{ Name, NewObjectID string }
	}
	err := json.Unmarshal(envelope.Resource, &p)
	moved := &change{urls: []string{p.Repository.RemoteURL, p.Repository.SSHURL}, delivery: envelope.ID}
	for _, update := range p.RefUpdates {
		moved.refs, moved.commit = append(moved.refs, update.Name), update.NewObjectID
	}
	return moved, err
}
