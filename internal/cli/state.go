package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/internal/statefile"
	"github.com/magos-serverless/magos/internal/stateserver"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func newStateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "state", Short: "Read a state of the default backend, or its earlier versions",
		Long: "Read a state of the default backend, or its earlier versions.\n\nIt takes the right to get Secrets.",
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newStateListCommand(), newStateShowCommand(), newStateVersionsCommand(), newStatePullCommand(),
		newStateServeCommand(), newStateKeptCommand(), newStateRestoreCommand())
	return command
}

// onState is onWorkspace for a Workspace whose state is in the default backend.
func onState(command *cobra.Command, run func(context.Context, *session, statestore.Store) error) *session {
	return onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		if state := ws.Status.State; state != nil && state.Backend != "" && state.Backend != api.BackendDefault {
			return fmt.Errorf("the state of %s is in its own %s backend: read it with the engine", ws.Name,
				state.Backend)
		}
		return run(ctx, s, statestore.For(s.Client, ws.Namespace, names.StateKey(ws.Name, &ws.Spec)))
	})
}

func openState(ctx context.Context, store statestore.Store) (*statestore.Head, error) {
	head, err := store.Open(ctx)
	if err == nil && !head.Exists() {
		err = errors.New("the default backend has no state for it: it has applied nothing, or uses another backend")
	}
	return head, err
}

// onRawState adds --version, and reads the state that it names.
func onRawState(command *cobra.Command, run func(context.Context, *session, statestore.Store, []byte) error) *session {
	number := command.Flags().Int("version", 0, "an earlier version's `NUMBER`, as magos state versions gives it")
	return onState(command, func(ctx context.Context, s *session, store statestore.Store) error {
		head, err := openState(ctx, store)
		if err != nil {
			return err
		}
		var raw []byte
		if command.Flags().Changed("version") {
			raw, err = head.ReadVersion(ctx, *number)
		} else {
			raw, err = head.Read(ctx)
		}
		if err != nil {
			return err
		}
		return run(ctx, s, store, raw)
	})
}

// onInstances hides what a run's log would: the state's sensitive values, and those that were ever given as secrets.
func onInstances(command *cobra.Command, run func(*session, []statefile.Shown) error) {
	onRawState(command, func(ctx context.Context, s *session, store statestore.Store, raw []byte) error {
		state, err := statefile.Parse(raw)
		if errors.Is(err, statefile.ErrEncrypted) {
			return fmt.Errorf("%w: read it with OpenTofu and its keys, through magos state serve", err)
		} else if err != nil {
			return err
		}
		var masked corev1.Secret
		err = kube.IgnoreNotFound(s.Client.Get(ctx, store.Namespace, names.KnownSecretsOfState(store.Suffix), &masked))
		var known [][]byte
		if text := masked.Data[runprotocol.KnownSecretsKey]; err == nil && text != nil {
			err = json.Unmarshal(text, &known)
		}
		if err != nil {
			return fmt.Errorf("read the values to hide: %w", err)
		}
		var secrets redact.Redactor
		secrets.Add(state.CopiedSecrets()...)
		for _, value := range known {
			secrets.Add(string(value))
		}
		return run(s, state.Show(secrets.String))
	}).withOutput()
}

func newStateListCommand() *cobra.Command {
	command := &cobra.Command{Use: "list NAME", Short: "List the addresses in a Workspace's state"}
	onInstances(command, func(s *session, instances []statefile.Shown) error {
		addresses := []string{}
		for _, instance := range instances {
			addresses = append(addresses, instance.Address)
		}
		return s.show(addresses, func() {
			for _, address := range addresses {
				s.say(plain, "%s", address)
			}
		})
	})
	return command
}

func newStateShowCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "show NAME [ADDRESS]", Short: "Show the attributes of resources, without sensitive values",
		Args: cobra.RangeArgs(1, 2),
	}
	onInstances(command, func(s *session, instances []statefile.Shown) error {
		if wanted := command.Flags().Arg(1); wanted != "" {
			instances = slices.DeleteFunc(instances, func(instance statefile.Shown) bool {
				rest, found := strings.CutPrefix(instance.Address, wanted)
				return !found || (rest != "" && !strings.ContainsAny(rest[:1], ".[ "))
			})
			if len(instances) == 0 {
				return fmt.Errorf("the state has nothing at %s: magos state list gives its addresses", wanted)
			}
		}
		if s.format != "" {
			return s.encode(s.format, instances)
		}
		for _, instance := range instances {
			s.say(bold, "# %s", instance.Address)
			if err := s.encode("yaml", instance.Attributes); err != nil {
				return err
			}
		}
		return nil
	})
	return command
}

func newStateVersionsCommand() *cobra.Command {
	command := &cobra.Command{Use: "versions NAME", Short: "List the states from before the latest changes"}
	onState(command, func(ctx context.Context, s *session, store statestore.Store) error {
		head, err := openState(ctx, store)
		if err != nil {
			return err
		}
		versions, rows := []statestore.Version{}, []row{}
		for _, version := range head.Versions {
			version.Parts = nil
			versions, rows = append(versions, version), append(rows, row{cells: []string{
				strconv.Itoa(version.Number), strconv.FormatInt(version.Serial, 10), strconv.Itoa(version.Size),
				version.ReplacedAt.Format(time.RFC3339), version.ReplacedBy,
			}})
		}
		return s.show(versions, func() { s.table([]string{"VERSION", "SERIAL", "BYTES", "REPLACED", "BY"}, rows) })
	}).withOutput()
	return command
}

func newStatePullCommand() *cobra.Command {
	command := &cobra.Command{Use: "pull NAME", Short: "Print the state as the engine wrote it, secrets and all"}
	onRawState(command, func(_ context.Context, s *session, _ statestore.Store, raw []byte) error {
		return s.raw(raw)
	})
	return command
}

// raw gives a pipe or a file the exact bytes.
func (s *session) raw(content []byte) error {
	if isTerminal(s.out) {
		s.say(plain, "%s", content)
		return nil
	}
	_, err := s.out.Write(content)
	return err
}

func newStateServeCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "serve NAME", Short: "Offer the state to your own engine, as an http backend on loopback",
		Long: "Offer the state to your own engine, as an http backend on loopback, until SIGINT or SIGTERM.\n\n" +
			"The engine takes the same lock as the runs, and each change leaves a version.",
	}
	onState(command, func(ctx context.Context, s *session, store statestore.Store) error {
		user, err := s.User(ctx)
		if err != nil {
			return err
		}
		server, err := stateserver.Start(store, user, func(fault error) { s.say(red, "# %v", fault) })
		if err != nil {
			return err
		}
		defer server.Close()
		s.say(plain, `# Give the module terraform { backend "http" {} }, and set these in another shell:`)
		for _, name := range stateserver.AddressVariables {
			s.say(plain, "export %s=%s", name, server.URL)
		}
		<-ctx.Done()
		return nil
	})
	return command
}
