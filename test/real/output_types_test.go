//go:build real

package real_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/story"
)

const (
	regionSet  = `toset(["east", "west"])`
	regionList = `tolist(["east", "west"])`
	eachRegion = `
		variable "regions" { type = map(string) }
		resource "terraform_data" "region" {
		  for_each = var.regions
		  input    = each.value
		}`
)

func TestADependencysOutputsKeepTheirTypes(t *testing.T) {
	units := func(regions string) Case {
		return Case{
			Files: Files{
				"net/terragrunt.hcl": "", "net/main.tf": `output "it" { value = ` + regions + ` }`,
				"app/main.tf": eachRegion, "app/terragrunt.hcl": `
					dependency "net" { config_path = "../net" }
					inputs = { regions = { for k, v in dependency.net.outputs.it : k => v } }`,
			},
			Needs: []Root{{Path: "net", Terragrunt: true}}, Root: Root{Path: "app", Terragrunt: true},
		}
	}
	toSet := Files{"net/main.tf": `output "it" { value = ` + regionSet + ` }`}
	retyped, previewed := units(regionList), units(regionList)
	retyped.Later, retyped.Engines = []Commit{{Files: toSet}}, onlyTofu
	previewed.Previews, previewed.Check, previewed.Engines = true, func(b *Bed) { b.Preview(toSet) }, onlyTerraform
	differAll(t, map[string]Case{"a set": units(regionSet), "only the type changes": retyped, "a preview": previewed})
}

// No var file can spell a set, so by hand the same root takes the output through terraform_remote_state.
func TestAReferencedOutputKeepsItsType(t *testing.T) {
	const consumer = `
		variable "by_hand" { default = false }
		variable "whole" {
		  default  = {}
		  nullable = false
		}
		variable "nested" {
		  type    = object({ zones = any, size = optional(number, 3) })
		  default = null
		}
		variable "from_set" {
		  type    = any
		  default = null
		}
		data "terraform_remote_state" "net" {
		  count   = var.by_hand ? 1 : 0
		  backend = "local"
		  config  = { path = "../net/terraform.tfstate" }
		}
		locals {
		  net = one(data.terraform_remote_state.net[*].outputs)
		  given = {
		    whole    = try(local.net.regions, var.whole)
		    nested   = try({ zones = local.net.zones, size = 3 }, var.nested)
		    from_set = try(local.net.regions, var.from_set)
		  }
		}
		resource "terraform_data" "keys" {
		  input = [for it in [local.given.whole, local.given.from_set, local.given.nested.zones["10.0.0.0/8"]] :
		    [for k, v in it : k]]
		}
		output "given" { value = local.given }`
	producer := func(regions string) string {
		return `output "regions" { value = ` + regions + ` }
			output "zones" { value = tomap({ "10.0.0.0/8" = ` + regions + ` }) }`
	}
	referring := func(regions string) Case {
		return Case{
			Files: Files{"net/main.tf": producer(regions), "app/main.tf": consumer},
			Setup: func(b *Bed) {
				b.Create(story.Set(b.H, "net", story.FromSecret("from_set", names.Outputs("net"), "regions")))
			},
			Needs: []Root{{Path: "net"}},
			Root: Root{
				Path: "app", ByHand: func(r *byhand.Root) { r.VarFlags = []string{"-var=by_hand=true"} },
				Values: `{
					"whole": "${{ tfworkspace:net:outputs.regions }}",
					"nested": {"zones": "${{ tfworkspace:net:outputs.zones }}"}
				}`,
				Spec: func(spec *api.WorkspaceSpec) { spec.VariableSetRef = story.Refs("net") },
			},
		}
	}
	applied, previewed := referring(regionSet), referring(regionList)
	applied.Check = func(b *Bed) {
		assert.Equal(b.T, `["east","west"]`, b.published(Root{Path: "net"})["regions"])

		b.T.Log("a Secret that an earlier release wrote is left as it is, and the status gives the types")
		secret := &corev1.Secret{ObjectMeta: b.Meta(names.Outputs("net"))}
		runs := b.Current().Status.Run.Number
		b.Edit(secret, func() { delete(secret.Annotations, api.AnnotationOutputShapes) })
		assert.Equal(b.T, api.ResultNoChanges, story.AwaitEnd(b.H, "app", runs+1).Status.Run.Result())
		version := secret.ResourceVersion
		story.Annotate(b.H, "net", api.AnnotationReconcileRequest, "again")
		story.AwaitEnd(b.H, "net", 2)
		b.Get(secret.Name, secret)
		assert.Equal(b.T, version, secret.ResourceVersion)
	}
	previewed.Previews, previewed.Engines = true, onlyTofu
	previewed.Check = func(b *Bed) { b.Preview(Files{"net/main.tf": producer(regionSet)}) }
	differAll(t, map[string]Case{"applied": applied, "a preview": previewed})
}
