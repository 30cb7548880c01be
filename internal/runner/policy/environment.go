package policy

import (
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
	"github.com/kyverno/sdk/extensions/cel/libs/gzip"
	"github.com/kyverno/sdk/extensions/cel/libs/hash"
	"github.com/kyverno/sdk/extensions/cel/libs/json"
	"github.com/kyverno/sdk/extensions/cel/libs/math"
	"github.com/kyverno/sdk/extensions/cel/libs/random"
	"github.com/kyverno/sdk/extensions/cel/libs/time"
	"github.com/kyverno/sdk/extensions/cel/libs/transform"
	"github.com/kyverno/sdk/extensions/cel/libs/x509"
	"github.com/kyverno/sdk/extensions/cel/libs/yaml"
	k8scel "k8s.io/apiserver/pkg/cel/environment"
)

// environment is Kubernetes' own, with its cost cap, and those of Kyverno's additions that reach nothing outside.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	base, err := k8scel.MustBaseEnvSet(k8scel.DefaultCompatibilityVersion()).Env(k8scel.StoredExpressions)
	if err != nil {
		return nil, err
	}
	return base.Extend(append(lenientOrValue(),
		cel.Variable(objectName, cel.DynType),
		ext.Bindings(), ext.Encoders(), ext.Math(), ext.Protos(), ext.Regex(), ext.Lists(), ext.Sets(), ext.Strings(),
		gzip.Lib(gzip.Latest()), hash.Lib(hash.Latest()), json.Lib(&json.JsonImpl{}, json.Latest()),
		math.Lib(math.Latest()),
		random.Lib(random.Latest()), time.Lib(time.Latest()), transform.Lib(transform.Latest()),
		x509.Lib(x509.Latest()),
		yaml.Lib(&yaml.YamlImpl{}, yaml.Latest()),
	)...)
})

// lenientOrValue lets x.orValue(y) give x when x is a plain value, as Kyverno does.
func lenientOrValue() []cel.EnvOption {
	const wrap = "@asOptional"
	return []cel.EnvOption{
		cel.Function(wrap, cel.Overload("as_optional", []*cel.Type{cel.DynType}, cel.OptionalType(cel.DynType),
			cel.UnaryBinding(func(value ref.Val) ref.Val {
				if _, optional := value.(*types.Optional); optional {
					return value
				}
				return types.OptionalOf(value)
			}))),
		cel.Macros(cel.ReceiverMacro("orValue", 1,
			func(factory cel.MacroExprFactory, target ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
				return factory.NewMemberCall("orValue", factory.NewCall(wrap, target), args[0]), nil
			})),
	}
}
