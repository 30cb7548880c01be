package planview

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// planningTime is how long after a plan's start a data source may still read the clock.
const planningTime = 5 * time.Minute

// UnsteadyAdvice says what to do about a value that differs at every plan.
const UnsteadyAdvice = "Derive it from the content, as filesha256() does, keep it in a time_static resource, " +
	"or list it in ignore_changes."

// moment finds a date with its time to the second, or a Unix time in seconds or in a fraction of them.
var moment = regexp.MustCompile(`(\d{4})-?(\d\d)-?(\d\d)[T _-]?(\d\d)[:-]?(\d\d)[:-]?(\d\d)|\b(\d{10})(?:\d{3}){0,3}\b`)

func holdsMomentOf(planned time.Time, text string) bool {
	for _, found := range moment.FindAllStringSubmatch(text, -1) {
		date, _ := time.Parse("20060102150405", strings.Join(found[1:7], "")) // The zero time is no plan's.
		seconds, _ := strconv.ParseInt(found[0][:10], 10, 64)
		for _, at := range []time.Time{date, time.Unix(seconds, 0)} {
			if !at.Before(planned) && at.Sub(planned) <= planningTime {
				return true
			}
		}
	}
	return false
}

// clockWarnings name the values that hold the time at which the plan was made.
func (p *Plan) clockWarnings(timestamp string) []Warning {
	planned, err := time.Parse(time.RFC3339, timestamp)
	if err != nil { // Older engines give none.
		return nil
	}
	var places []string
	for _, resource := range p.Resources {
		for _, a := range resource.Attributes {
			if holdsMomentOf(planned, a.After.Text) && !holdsMomentOf(planned, a.Before.Text) {
				places = append(places, resource.Address+"."+a.Path)
			}
		}
	}
	for _, output := range p.Outputs {
		if holdsMomentOf(planned, output.After.Text) && !holdsMomentOf(planned, output.Before.Text) {
			places = append(places, "output."+output.Name)
		}
	}
	if places == nil {
		return nil
	}
	return []Warning{{Summary: "A value differs at every plan", Places: places,
		Detail: "It holds the time of the plan, so no review can release the plan after the merge, and every " +
			"drift check finds a change. " + UnsteadyAdvice}}
}
