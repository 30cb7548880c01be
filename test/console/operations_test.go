package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/shared/model/inventory"
)

func TestTheFormForOperationsAsksOnlyWhatItNeeds(t *testing.T) {
	f := newFixture(t).seeded("")
	f.stocked(sample{name: "app"}, nil, "6.46.0",
		inventory.Resource{Address: `a.b["<k>"]`}, inventory.Resource{Address: "a.c"})
	b := f.browserOf(f.Config)
	b.open(f.path("app") + "/operations")
	assert.Equal(t, `a.b["<k>"],a.c`,
		b.eval("[...document.getElementById('address').list.options].map((o) => o.value)"))
	choose := func(kind string) { b.eval("document.getElementById('type').value = '" + kind + "'") }
	for kind, fields := range map[string]string{
		"Replace": "address", "Target": "address", "Remove": "address", "Refresh": "", "Import": "address,import",
		"Move": "address,to", "Rollback": "version",
	} {
		choose(kind)
		assert.Equal(t, fields, b.eval(`[...document.querySelectorAll(".ask input")].filter(
			(field) => field.checkVisibility()).map((field) => field.name)`), kind)
	}

	choose("Import")
	b.eval("document.getElementById('address').value = 'a.c', document.querySelector('[name=version]').value = '-1'")
	for _, step := range [][2]string{{"Rollback", "the version is not valid"}, {"Import", "give the ID"}} {
		choose(step[0])
		b.click("form:not([aria-busy]) #ask")
		b.await("#notice", "Not done: "+step[1])
	}
	b.photograph("operation-form")
	choose("Refresh") // What was typed for the others is left out.
	b.click("form:not([aria-busy]) #ask")
	b.await("#operations", "refresh only")
}
