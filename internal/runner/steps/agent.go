package steps

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/signal"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/step"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/egress"
)

// Agent is the program of a step's container. It ends when the runner hangs up, and returns the exit code. How the step
// went is the runner's to say, so that never fails the pod.
func Agent(env environ.Env, command []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	if err := serve(ctx, env, command); err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "Error: wait for the runner:", err)
		return 1
	}
	return 0
}

func serve(ctx context.Context, env environ.Env, command []string) error {
	order := step.Order{Dir: env[runprotocol.EnvStepDir]}
	secrets, err := secretsOf(env)
	if err := errors.Join(err, json.Unmarshal([]byte(env[runprotocol.EnvStep]), &order.Step),
		job.HideMemory()); err != nil {
		return err
	}
	order.Step.Command = command
	connection, err := accept(ctx, env[runprotocol.EnvStepLink])
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = connection.Close() })

	// From here on, an error of the connection means that the runner has no more use for the step.
	answers, requests := gob.NewEncoder(connection), gob.NewDecoder(connection)
	_ = answers.Encode(greeting{Secrets: secrets})
	start, fault := receive(requests, order.Dir)
	if start == nil {
		return nil
	}
	go func() {
		_ = requests.Decode(&request{})
		hangUp()
	}()
	order.Source, order.Module, order.Env = start.Source, start.Module, start.environment(env)
	if fault = errors.Join(fault, shareEgress(env, order)); fault != nil {
		_ = answers.Encode(step.Outcome{Fault: "could not be given its files: " + fault.Error()})
	} else {
		_ = answers.Encode(runIfProvided(ctx, env, order))
	}
	<-ctx.Done() // A pod with a container that has ended would not look ready.
	return nil
}

// shareEgress gives the command the install's proxy and authorities, if its container has them. It comes last, since
// the step's image may name authorities of its own.
func shareEgress(container environ.Env, order step.Order) error {
	install, err := egress.Read(func(name string) string { return container[name] })
	if err != nil {
		return err
	}
	maps.Copy(order.Env, install.ProxyVariables(func(name string) string { return order.Env[name] },
		container["KUBERNETES_SERVICE_HOST"]))
	return order.Env.Trust(install.CABundle, path.Join(order.Dir, "authorities.pem"))
}

func secretsOf(env environ.Env) (values []string, _ error) {
	for name := range strings.SplitSeq(env[runprotocol.EnvStepSecrets], "=") {
		values = append(values, env[name])
	}
	for _, mount := range env.WithPrefix(runprotocol.EnvRedactPrefix) {
		files, err := environ.ReadMount(mount)
		if err != nil {
			return nil, err
		}
		for _, content := range files {
			values = append(values, string(content))
		}
	}
	return values, nil
}

func accept(ctx context.Context, dir string) (net.Conn, error) {
	if err := os.Chdir(dir); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socketName)
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }() // That removes the socket.
	ctx, cancel := context.WithTimeout(ctx, startPatience+time.Minute)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	return listener.Accept()
}

// receive writes the pieces until the start comes. It gives no start if the runner hangs up first.
func receive(requests *gob.Decoder, dir string) (_ *Start, fault error) {
	root, fault := os.OpenRoot(dir)
	if fault == nil {
		defer func() { _ = root.Close() }()
	}
	for {
		var next request
		if requests.Decode(&next) != nil || next.Piece == nil {
			return next.Start, fault
		}
		if fault == nil {
			fault = next.Piece.write(root)
		}
	}
}

func (p *piece) write(root *os.Root) error {
	if p.Mode.IsDir() {
		return root.MkdirAll(p.Name, 0o755)
	}
	if p.IsFirst {
		if err := errors.Join(root.MkdirAll(path.Dir(p.Name), 0o755), root.RemoveAll(p.Name)); err != nil {
			return err
		}
	}
	if p.Mode&fs.ModeSymlink != 0 {
		return root.Symlink(string(p.Content), p.Name)
	}
	file, err := root.OpenFile(p.Name, os.O_CREATE|os.O_WRONLY|os.O_APPEND, p.Mode.Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(p.Content)
	return errors.Join(err, file.Close())
}

func (s *Start) environment(container environ.Env) environ.Env {
	env := environ.Env{}
	maps.Copy(env, s.Defaults)
	maps.Copy(env, container)
	maps.DeleteFunc(env, func(name, _ string) bool { return strings.HasPrefix(name, step.EnvPrefix) })
	maps.Copy(env, s.Overrides)
	return env
}
