package demo

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// The first four scenes change values to ones that no earlier start has used, so they make real changes every time.
var scenes = []struct {
	title string
	play  func(*Demo, context.Context) error
}{
	{"A Workspace is planned and applied by OpenTofu", (*Demo).firstApply},
	{"A push leads to another apply", (*Demo).push},
	{"A rotated Secret reaches the Workspace through a VariableSet", (*Demo).rotate},
	{"A plan waits for approval", (*Demo).approve},
	{"A claim with a variant becomes two Workspaces", (*Demo).claim},
	{"A pull request is previewed, with the Workspace downstream of it", (*Demo).preview},
}

func (d *Demo) firstApply(ctx context.Context) error {
	restarted := !d.forge.repository.head().IsZero()
	number, err := d.forge.repository.commitRelease()
	if err != nil {
		return err
	}
	d.values.Password, d.values.Size = rand.Text(), fmt.Sprint(10*number, "GB")
	if err := d.apply(ctx, "project", "password", "app"); err != nil {
		return err
	}
	d.say("Workspace app follows main in %s", d.forge.repoURL)
	if restarted {
		if err := d.sendWebhook(ctx); err != nil {
			return err
		}
	}
	return d.await(ctx, goal{workspace: "app", output: "release", value: release(number)})
}

func (d *Demo) push(ctx context.Context) error {
	number, err := d.forge.repository.commitRelease()
	if err != nil {
		return err
	}
	d.release = number
	d.say("committed release = %q", release(number))
	if err := d.sendWebhook(ctx); err != nil {
		return err
	}
	return d.await(ctx, goal{workspace: "app", output: "release", value: release(number)})
}

func (d *Demo) rotate(ctx context.Context) error {
	d.values.Password = rand.Text()
	if err := d.apply(ctx, "password"); err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(d.values.Password))
	fingerprint := hex.EncodeToString(digest[:4])
	d.say("Secret app-password has a new value, whose SHA-256 begins %s", fingerprint)
	return d.await(ctx, goal{workspace: "app", output: "password_fingerprint", value: fingerprint})
}

func (d *Demo) approve(ctx context.Context) error {
	if err := d.apply(ctx, "database"); err != nil {
		return err
	}
	d.say("Workspace database has autoApply: false and size = %q", d.values.Size)
	return d.await(ctx, goal{workspace: "database", output: "size", value: d.values.Size,
		meanwhile: func(workspace *api.Workspace) error {
			waiting := workspace.Status.AwaitingApproval
			if waiting == nil || workspace.Annotations[api.AnnotationApproved] == waiting.RunID {
				return nil
			}
			plan := explain.WaitingPlan{Namespace: namespace, Name: workspace.Name, RunID: waiting.RunID}
			_, err := (&operate.Operator{Client: d.client}).Approve(ctx, plan, operate.Acknowledged{})
			if err == nil {
				d.say("approved, as by: magos approve database -n demo --run %s", waiting.RunID)
			}
			return err
		}})
}

func (d *Demo) claim(ctx context.Context) error {
	if err := d.apply(ctx, "claims"); err != nil {
		return err
	}
	d.say("ClaimSource claims reads claims/bucket.yaml, whose variant dr overrides the region")
	for _, claimed := range []struct{ logicalName, bucket string }{
		{"bucket", "assets-eu-west-1"}, {"bucket-dr", "assets-us-west-1"},
	} {
		name, err := d.awaitRendered(ctx, claimed.logicalName)
		if err != nil {
			return err
		}
		if err := d.await(ctx, goal{workspace: name, output: "name", value: claimed.bucket}); err != nil {
			return err
		}
	}
	return nil
}

func (d *Demo) preview(ctx context.Context) error {
	if err := d.apply(ctx, "previews"); err != nil {
		return err
	}
	d.say("Workspace firewall uses the output port of database")
	if err := d.await(ctx, goal{workspace: "firewall", output: "port", value: "5432"}); err != nil {
		return err
	}
	head, err := d.forge.repository.commitProposal(fmt.Sprint("port-", d.release), "database/main.tf", "5432", "6432")
	if err != nil {
		return err
	}
	answer, err := d.forge.open(ctx, d.release, head)
	if err != nil {
		return err
	}
	d.say("signed webhook for pull request %d, which changes that port: %s", d.release, answer)
	ctx, cancel := context.WithTimeout(ctx, sceneTimeout)
	defer cancel()
	for {
		comment, status := d.forge.pull.told()
		if status == "success" {
			d.say("its commit status is green, and its comment reads:")
			d.printf("\n%s", forTerminal(comment))
			return nil
		}
		if err := pause(ctx); err != nil || status == "failure" {
			return errors.Join(err, fmt.Errorf("the pull request's status is %q, and its comment:\n%s", status,
				comment))
		}
	}
}

var markup = regexp.MustCompile("(?m)^(<!--.*|```.*|</details>)\n|</?(details|summary|code)[a-z ]*>")

func forTerminal(comment string) (text string) {
	for line := range strings.Lines(strings.ReplaceAll(markup.ReplaceAllString(comment, ""), "\n\n\n", "\n\n")) {
		text += strings.TrimRight("     "+line, " \n") + "\n"
	}
	return text
}
