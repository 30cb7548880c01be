package planview

// engineInvocation is one run of a provider's action, which Terraform has had since 1.14.
type engineInvocation struct {
	Address   string `json:"address"`
	Values    any    `json:"config_values"`
	Sensitive any    `json:"config_sensitive"`
	Unknown   any    `json:"config_unknown"`
	Trigger   struct {
		Resource string `json:"triggering_resource_address"`
		Event    string `json:"action_trigger_event"`
	} `json:"lifecycle_action_trigger"`
}

func (i engineInvocation) asChange() engineChange {
	return engineChange{After: i.Values, AfterSensitive: i.Sensitive, AfterUnknown: i.Unknown}
}

func (p *Plan) addInvocation(source engineInvocation) {
	invocation := Resource{
		Address: source.Address, Action: ActionInvoke, Attributes: attributesOf(diff(place{}, source.asChange(), nil)),
	}
	if trigger := source.Trigger; trigger.Resource != "" {
		invocation.Reason = trigger.Event + " of " + trigger.Resource
	}
	p.Resources = append(p.Resources, invocation)
	p.Totals.Invoke++
}
