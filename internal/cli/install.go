package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

func systemNamespaceFlag(command *cobra.Command) *string {
	return command.Flags().String("system-namespace", settings.InstallNamespace, "namespace of the install")
}

func newCheckCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "check", Short: "Diagnose the install, and exit with 2 if it is broken", Args: cobra.NoArgs,
	}
	system := systemNamespaceFlag(command)
	probe := command.Flags().Bool("probe", false,
		"make and remove an empty Project, to see that events reach the functions")
	timeout := command.Flags().Duration("timeout", time.Minute, "how long --probe waits")
	onCluster(command, func(ctx context.Context, s *session, _ []string) error {
		options := operate.CheckOptions{Namespace: s.namespace, SystemNamespace: *system}
		if *probe {
			options.Probe = *timeout
		}
		findings := s.Check(ctx, options)
		var rows []row
		for _, finding := range findings {
			tone := map[operate.Grade]colour{
				operate.Pass: green, operate.Warn: yellow, operate.Fail: red,
			}[finding.Grade]
			rows = append(rows, row{tone, []string{finding.Check, string(finding.Grade), finding.Message}})
		}
		err := s.show(findings, func() { s.table([]string{"CHECK", "RESULT", "DETAIL"}, rows) })
		if err == nil && slices.ContainsFunc(findings, func(finding operate.Finding) bool {
			return finding.Grade == operate.Fail
		}) {
			return exitFailed
		}
		return err
	}).withOutput()
	return command
}

func newWebhookCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "webhook", Short: "Set up a namespace's webhook, and print what the forge needs", Args: cobra.NoArgs,
	}
	system := systemNamespaceFlag(command)
	base := command.Flags().String("url", "",
		"the webhook's public `URL`, without /hooks (default: the Knative Service's)")
	rotate := command.Flags().Bool("rotate", false, "add a new secret; the old ones stay valid until you remove them")
	onCluster(command, func(ctx context.Context, s *session, _ []string) (err error) {
		if *base == "" {
			if *base, err = s.WebhookAddress(ctx, *system); err != nil {
				return err
			}
		} else if parsed, err := url.Parse(*base); err != nil || parsed.Host == "" ||
			!strings.HasPrefix(parsed.Scheme, "http") {
			return fmt.Errorf("--url must look like https://hooks.example.com, not %q", *base)
		}
		hook, err := s.SetUpWebhook(ctx, s.namespace, *rotate)
		if err != nil {
			return err
		}
		if *base != "" {
			hook.URL = strings.TrimSuffix(*base, "/") + "/hooks/" + s.namespace
		}
		return s.show(hook, func() { s.showWebhook(hook) })
	}).withOutput()
	return command
}

func (s *session) showWebhook(hook operate.Webhook) {
	s.say(bold, "Add this webhook to the repository, or to its organisation:")
	s.field("URL", cmp.Or(hook.URL, "ADDRESS/hooks/"+s.namespace+
		"\nADDRESS is that of your Ingress for magos-webhook or, in local mode, webhookURL in local.json."))
	s.field("Secret", cmp.Or(hook.NewSecret,
		fmt.Sprintf("Already set, in the Secret %s. --rotate adds a new one.", api.WebhookSecretName)))
	s.field("Events", "Pushes of branches and tags, as JSON\n"+
		"For previews, also pull or merge requests and comments\n"+
		"On GitHub: Pushes, Pull requests, Issue comments, Merge groups")
	s.field("Forges", "GitLab calls the secret a token. Azure DevOps takes it as the password of basic authentication.")
	if hook.NewKey != "" && len(hook.Keys) > 1 {
		old := slices.DeleteFunc(slices.Clone(hook.Keys), func(key string) bool { return key == hook.NewKey })
		s.field("Then",
			fmt.Sprintf("Once every forge has the new secret, "+
				"remove the old:\nkubectl -n %s patch secret %s -p '{\"data\":{\"%s\":null}}'",
				s.namespace, api.WebhookSecretName, strings.Join(old, `":null,"`)))
	}
}
