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
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func newStateCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "state", Short: "Read a state and its earlier versions, or ask for an edit",
		Long: "Read a state and its earlier versions, or ask for an edit.\n\nReading takes the right to get Secrets. " +
			"Each edit is an Operation, which waits for approval.",
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newStateListCommand(), newStateShowCommand(), newStateVersionsCommand(), newStatePullCommand(),
		newStateServeCommand(), newStateKeptCommand(), newStateRestoreCommand(), newStateMoveCommand(),
		newStateRemoveCommand(), newStatePushCommand(), newStateRollbackCommand())
	return command
}

const versionFlagUsage = "an earlier `VERSION`, as magos state versions gives it"

// readState reads the default backend itself, and has a runner read any other, or decrypt the present state.
func (s *session) readState(
	ctx context.Context, ws *api.Workspace, version string, decrypt bool,
) (read statefile.Pulled, err error) {
	if version != "" || !operate.HasOwnBackend(ws) {
		read.State, err = s.storedState(ctx, ws, version)
		if _, unnumbered := strconv.Atoi(version); version != "" && unnumbered != nil {
			read.Schema = statefile.Schema{} // An edit's copy was pulled, and its schema is not kept.
		}
		if err != nil || version != "" || !decrypt || !statefile.IsEncrypted(read.State) {
			return read, err
		}
	}
	pulled, err := s.ReadState(ctx, ws)
	if err == nil && json.Unmarshal(pulled, &read) != nil {
		err = errors.New("the runner's copy of the state cannot be read: use the CLI of the cluster's release")
	}
	return read, err
}

func (s *session) storedState(ctx context.Context, ws *api.Workspace, version string) ([]byte, error) {
	number, unnumbered := strconv.Atoi(version)
	if version != "" && (unnumbered != nil || operate.HasOwnBackend(ws)) {
		edit, err := s.FindStateEdit(ctx, ws, version)
		if err != nil {
			return nil, err
		}
		return artifact.Read(ctx, s.Client, ws.Namespace, artifact.StateCopy, edit.Status.StateCopy)
	}
	switch head, err := s.StoreOf(ws).Open(ctx); {
	case err != nil:
		return nil, err
	case !head.Exists():
		return nil, errors.New("the default backend has no state for it, and no run has found one elsewhere")
	case version != "":
		return head.ReadVersion(ctx, number)
	default:
		return head.Read(ctx)
	}
}

// onInstances hides what a run's log would: the state's sensitive values, and those that were ever given as secrets.
func onInstances(command *cobra.Command, run func(*session, []statefile.Shown) error) {
	version := command.Flags().String("version", "", versionFlagUsage)
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		read, err := s.readState(ctx, ws, *version, true)
		if err != nil {
			return err
		}
		state, err := statefile.Parse(read.State)
		if errors.Is(err, statefile.ErrEncrypted) {
			return fmt.Errorf("%w: pull that version, and read it with OpenTofu and its keys", err)
		} else if err != nil {
			return err
		}
		state.Schema = read.Schema
		var masked corev1.Secret
		err = kube.IgnoreNotFound(s.Client.Get(ctx, ws.Namespace, names.KnownSecretsOfState(s.StoreOf(ws).Suffix),
			&masked))
		var known [][]byte
		if text := masked.Data[runprotocol.KnownSecretsKey]; err == nil && text != nil {
			err = json.Unmarshal(text, &known)
		}
		if err != nil {
			return fmt.Errorf("read the values to hide: %w", err)
		}
		var secrets redact.Redactor
		secrets.AddCopies(state.CopiedSecrets()...)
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
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		versions, err := s.StateVersions(ctx, ws)
		if err != nil {
			return err
		}
		var rows []row
		for _, version := range versions {
			serial := ""
			if version.Number > 0 {
				serial = strconv.FormatInt(version.Serial, 10)
			}
			rows = append(rows, row{cells: []string{
				version.Name(), serial, strconv.Itoa(version.Size), version.ReplacedAt.Format(time.RFC3339),
				version.ReplacedBy, version.Edit,
			}})
		}
		return s.show(versions, func() {
			s.table([]string{"VERSION", "SERIAL", "BYTES", "REPLACED", "BY", "EDIT"}, rows)
		})
	}).withOutput()
	return command
}

func newStatePullCommand() *cobra.Command {
	command := &cobra.Command{Use: "pull NAME", Short: "Print the state, secrets and all"}
	version := command.Flags().String("version", "", versionFlagUsage)
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		read, err := s.readState(ctx, ws, *version, false)
		if err != nil {
			return err
		}
		return s.raw(read.State)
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
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		if operate.HasOwnBackend(ws) {
			return fmt.Errorf("the state of %s is in its own %s backend: reach it there", ws.Name,
				ws.Status.State.Backend)
		}
		user, err := s.User(ctx)
		if err != nil {
			return err
		}
		server, err := stateserver.Start(s.StoreOf(ws), user, func(fault error) { s.say(red, "# %v", fault) })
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
