package console

import (
	"encoding/json"

	"github.com/magos-serverless/magos/shared/platform/spreadsheet"
)

// download sends a result in the format that the request names.
func (v *visit) download(name string, result spreadsheet.Table) error {
	format := v.r.Form.Get("format")
	contentType := map[string]string{"csv": "text/csv; charset=utf-8", "json": "application/json"}[format]
	if contentType == "" {
		return badRequest("the format must be csv or json")
	}
	v.w.Header().Set("Content-Type", contentType)
	v.w.Header().Set("Content-Disposition", "attachment; filename="+name+"."+format)
	if format == "csv" {
		return result.WriteCSV(v.w)
	}
	return json.NewEncoder(v.w).Encode(result)
}
