// Package demo shows the product at work in local mode, with real OpenTofu and a sample repository that it serves
// itself.
package demo

import (
	"bytes"
	"context"
	"crypto/rand"
	"embed"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"text/template"
	"time"

	"github.com/magos-serverless/magos/internal/local"
	"github.com/magos-serverless/magos/internal/local/controlplane"
	"github.com/magos-serverless/magos/internal/local/programs"
	"github.com/magos-serverless/magos/internal/runner/cliargs"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const namespace = "demo"

//go:embed manifests
var manifestFiles embed.FS

// Demo is the sample repository, served, and the story to play with it.
type Demo struct {
	out     io.Writer
	cluster *local.Cluster
	client  *kube.REST
	forge   *forge
	server  *http.Server
	began   time.Time
	// release is the number of the latest.
	release int
	// values fill the manifests.
	values struct{ RepoURL, ForgeURL, ForgeToken, TofuVersion, WebhookToken, Password, Size string }
}

// Start serves the sample repository, which is kept in the cluster's folder.
func Start(cluster *local.Cluster, out io.Writer) (*Demo, error) {
	repository, err := openRepository(filepath.Join(cluster.Dir, "sample"))
	if err != nil {
		return nil, err
	}
	listener, err := controlplane.Listen(filepath.Join(repository.dir, ".git", "magos-demo-port"))
	if err != nil {
		return nil, err
	}
	d := &Demo{out: out, cluster: cluster, client: cluster.Plane.Client, began: time.Now(), forge: &forge{
		repository: repository, repoURL: "http://" + listener.Addr().String() + repositoryPath,
		hookURL: cluster.WebhookURL + "/hooks/" + namespace, token: rand.Text(),
	}}
	d.values.RepoURL, d.values.TofuVersion, d.values.WebhookToken = d.forge.repoURL, programs.TofuVersion, d.forge.token
	d.values.ForgeURL, d.values.ForgeToken = "http://"+listener.Addr().String(), rand.Text()
	d.server = &http.Server{Handler: d.forge.handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = d.server.Serve(listener) }()
	return d, nil
}

// Close stops serving the repository.
func (d *Demo) Close() { _ = d.server.Close() }

// Play shows each scene, and fails when the product does not do what the scene says.
func (d *Demo) Play(ctx context.Context) error {
	for i, scene := range scenes {
		d.printf("\n%d. %s\n", i+1, scene.title)
		if err := scene.play(d, ctx); err != nil {
			return err
		}
	}
	return nil
}

// History announces the last scene, and returns this demo's records once all of them are stored.
func (d *Demo) History(ctx context.Context) ([]history.Entry, error) {
	d.printf("\n%d. All of that is on record: magos history -n %s\n", len(scenes)+1, namespace)
	for {
		var all api.WorkspaceList
		if err := d.client.List(ctx, kube.Query{Namespace: namespace}, &all); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(all.Items, func(ws api.Workspace) bool {
			return ws.Status.Outbox.Pending() && !ws.Status.Run.HasJob()
		}) {
			break
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
	search := history.Search{Namespace: namespace, Since: d.began.Truncate(time.Second), Until: time.Now()}
	found, err := search.Find(ctx, d.client)
	return found.Entries, err
}

// SuggestStaying says what to try next when the cluster is about to stop.
func (d *Demo) SuggestStaying() {
	d.printf(`
What to try next:
  magos demo --stay --dir DIR   the same, and it stays up for your own commits and kubectl (make run, in a checkout)
  magos local --dir DIR         an empty cluster for your own Workspaces

`)
}

// Stay says what to try next, and then sends a webhook for each commit that the user makes, until ctx ends.
func (d *Demo) Stay(ctx context.Context) {
	d.printf(`
The console: %[5]s

It stays up until Ctrl-C. What to try next, in another terminal:

  export KUBECONFIG=%[1]s PATH=%[2]s:"$PATH"
  kubectl -n demo get workspaces,runs

  # Commit a change. Its webhook is sent for you. The next demo puts the sample's own files back.
  cd %[3]s
  echo 'release = "mine"' > %[4]s
  git commit -am 'Release mine'
  kubectl -n demo get workspaces --watch

  # Rotate the password.
  kubectl -n demo patch secret app-password -p '{"stringData":{"password":"a-new-password"}}'

  # Read what the engine said.
  kubectl -n demo logs -l magosproject.io/workspace=app --tail=-1

`, cliargs.Quote(d.cluster.Kubeconfig), cliargs.Quote(filepath.Dir(d.cluster.Kubectl)),
		cliargs.Quote(d.forge.repository.dir), releaseFile,
		d.cluster.Console.Link())
	for pause(ctx) == nil {
		if d.forge.repository.head() != d.forge.announced {
			if err := d.sendWebhook(ctx); err != nil {
				d.say("%v", err)
			}
		}
	}
}

func (d *Demo) printf(format string, args ...any) { _, _ = fmt.Fprintf(d.out, format, args...) }

func (d *Demo) say(format string, args ...any) {
	d.printf("  %5.1fs  %s\n", time.Since(d.began).Seconds(), fmt.Sprintf(format, args...))
}

func (d *Demo) apply(ctx context.Context, names ...string) error {
	for _, name := range names {
		manifest, err := template.ParseFS(manifestFiles, "manifests/"+name+".yaml")
		if err != nil {
			return err
		}
		var filled bytes.Buffer
		if err := manifest.Execute(&filled, d.values); err != nil {
			return err
		}
		if err := controlplane.Apply(ctx, d.client, filled.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func (d *Demo) sendWebhook(ctx context.Context) error {
	status, err := d.forge.announce(ctx)
	if err == nil {
		d.say("signed webhook for commit %.8s: %s", d.forge.announced, status)
	}
	return err
}
