package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// session is one command's connection to the cluster, and its output.
type session struct {
	*operate.Operator
	*printer
	command *cobra.Command
	config  *rest.Config
	// namespace is empty with --all-namespaces.
	namespace string

	rules         *clientcmd.ClientConfigLoadingRules
	overrides     clientcmd.ConfigOverrides
	allNamespaces bool
	format        string
	// connectsItself is for a command that can do without a cluster.
	connectsItself bool
}

// onCluster gives a command kubectl's connection flags, and connects before it runs.
func onCluster(command *cobra.Command, run func(ctx context.Context, s *session, args []string) error) *session {
	s := &session{command: command, rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	connection := pflag.NewFlagSet("", pflag.ContinueOnError)
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	names.ContextOverrideFlags.Namespace.Description = "namespace (default: the context's)"
	names.CurrentContext.Description = "kubeconfig context; kubectl's other connection flags, such as --as, work too"
	clientcmd.BindOverrideFlags(&s.overrides, connection, names)
	connection.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Name != "namespace" && flag.Name != "context" })
	connection.StringVar(&s.rules.ExplicitPath, "kubeconfig", "",
		"kubeconfig `FILE` (default $KUBECONFIG or ~/.kube/config)")
	command.Flags().AddFlagSet(connection)

	command.RunE = func(command *cobra.Command, args []string) error {
		if !slices.Contains([]string{"", "json", "yaml"}, s.format) {
			return fmt.Errorf("--output must be json or yaml, not %q", s.format)
		}
		if s.printer = newPrinter(command.OutOrStdout()); !s.connectsItself {
			if err := s.connect(); err != nil {
				return err
			}
		}
		ctx, stop := untilSignal(command)
		defer stop()
		err := run(ctx, s, args)
		if err != nil && ctx.Err() != nil {
			return exitInterrupted
		}
		if apierrors.IsUnauthorized(err) {
			return errors.New("the API server refuses your credentials, which may have expired, so the command " +
				"stopped: sign in to the cluster again, and repeat it")
		}
		return err
	}
	return s
}

func (s *session) connect() (err error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(s.rules, &s.overrides)
	if s.config, err = loader.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return errors.New("there is no kubeconfig: set KUBECONFIG or --kubeconfig, or start a cluster with magos local")
	} else if err != nil {
		return err
	}
	if !s.allNamespaces {
		if s.namespace, _, err = loader.Namespace(); err != nil {
			return err
		}
	}
	s.config.UserAgent = "magos/" + buildVersion()
	s.Operator, err = operate.New(s.config)
	return err
}

// withOutput adds -o.
func (s *session) withOutput() *session {
	s.command.Flags().StringVarP(&s.format, "output", "o", "", "json or yaml, instead of text")
	s.suggest("output", "json", "yaml")
	return s
}

// withAllNamespaces adds -A.
func (s *session) withAllNamespaces() *session {
	s.command.Flags().BoolVarP(&s.allNamespaces, "all-namespaces", "A", false, "look in every namespace")
	return s
}

func (s *session) suggest(flag string, values ...string) {
	// The flag exists.
	_ = s.command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// withWorkspace makes the first argument a Workspace's name, and completes it from the cluster.
func (s *session) withWorkspace() *session {
	if s.command.Args == nil {
		s.command.Args = func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one Workspace: %s", command.UseLine())
			}
			return nil
		}
	}
	s.command.ValidArgsFunction = func(
		command *cobra.Command, args []string, start string,
	) (names []string, _ cobra.ShellCompDirective) {
		if len(args) == 0 && s.connect() == nil {
			// A shell has no place for an error.
			workspaces, _ := s.Workspaces(command.Context(), kube.Query{Namespace: s.namespace})
			for _, ws := range workspaces {
				if strings.HasPrefix(ws.Name, start) {
					names = append(names, ws.Name)
				}
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	return s
}

// onWorkspace is onCluster for a command that begins by reading the Workspace that it is given.
func onWorkspace(command *cobra.Command, run func(ctx context.Context, s *session, ws *api.Workspace) error) *session {
	return onCluster(command, func(ctx context.Context, s *session, args []string) error {
		ws, err := s.Workspace(ctx, s.namespace, args[0])
		if err != nil {
			return err
		}
		return run(ctx, s, ws)
	}).withWorkspace()
}

// show prints value in the format that was asked for or, with none, calls text.
func (s *session) show(value any, text func()) error {
	if s.format == "" {
		text()
		return nil
	}
	return s.encode(s.format, value)
}

// scope words the namespace for a message.
func (s *session) scope() string {
	if s.namespace == "" {
		return "any namespace"
	}
	return "namespace " + s.namespace
}
