package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
)

func newSecretsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "secrets [SECRET]",
		Short: "Show who may still use an old value of a Secret",
		Long: "Show who may still use an old value of a Secret.\n\nEach Workspace is current, old, unconfirmed or " +
			"unknown. It exits with 3 unless all are current.",
		Args: cobra.MaximumNArgs(1),
	}
	confirm := command.Flags().String("confirm", "",
		"give your word, on record, that this `WORKSPACE`'s unconfirmed resources use no old value")
	onCluster(command, func(ctx context.Context, s *session, _ []string) error {
		secret := command.Flags().Arg(0)
		if *confirm != "" {
			if err := s.confirmSecret(ctx, secret, *confirm); err != nil {
				return err
			}
		}
		uses, err := s.SecretUses(ctx, s.namespace, secret)
		if err != nil {
			return err
		}
		// A misspelt name must not read as "nobody needs the old version".
		if secret != "" && len(uses) == 0 {
			return fmt.Errorf("no Workspace in %s has applied any version of a Secret %s", s.scope(), secret)
		}
		err = s.show(uses, func() { s.showSecretUses(uses) })
		if err == nil && len(uses) > 0 && !uses[0].Current {
			return exitWaiting
		}
		return err
	}).withOutput().withAllNamespaces()
	return command
}

func (s *session) showSecretUses(uses []operate.SecretUse) {
	var rows []row
	for _, use := range uses {
		tone := yellow
		if use.Current {
			tone = green
		}
		rows = append(rows, row{tone,
			s.columns(use.Namespace, use.Secret, use.Workspace, string(use.Verdict), use.Reason, use.Where())})
	}
	s.table(s.columns("NAMESPACE", "SECRET", "WORKSPACE", "VERSION", "REASON", "WHERE"), rows)
	if slices.ContainsFunc(uses, func(use operate.SecretUse) bool { return use.Verdict == api.SecretUnconfirmed }) {
		s.say(plain, "No run can check what is unconfirmed. Do so yourself, then: "+
			"magos secrets SECRET --confirm WORKSPACE")
	}
}

func (s *session) confirmSecret(ctx context.Context, secret, workspace string) error {
	if secret == "" || s.namespace == "" {
		return errors.New("--confirm is for one Secret in one namespace: name the Secret, and leave out -A")
	}
	uses, err := s.SecretUses(ctx, s.namespace, secret)
	if err != nil {
		return err
	}
	switch at := slices.IndexFunc(uses, func(use operate.SecretUse) bool { return use.Workspace == workspace }); {
	case at < 0:
		return fmt.Errorf("no Workspace %s in %s uses a Secret %s", workspace, s.scope(), secret)
	case uses[at].Current:
		return nil
	case uses[at].Verdict != api.SecretUnconfirmed:
		return fmt.Errorf("%s is %s, and only what is unconfirmed can be confirmed: have a run apply the new value "+
			"first. %s", workspace, uses[at].Verdict, uses[at].Warning())
	default:
		return s.ConfirmSecret(ctx, s.namespace, workspace, uses[at].Confirm)
	}
}
