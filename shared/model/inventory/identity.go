package inventory

import (
	"regexp"
	"strings"
)

var (
	// awsID has 17 random digits. The older ones with eight are unique only within a region.
	awsID = regexp.MustCompile(`^[a-z]+(-[a-z]+)*-[0-9a-f]{17}$`)
	// googleID begins with its project, folder or organisation.
	googleID = regexp.MustCompile(`^(projects|folders|organizations)/[^/]+`)
)

// Object is the same for two resources only if they are one object of a cloud. It is empty where the identifiers
// cannot tell: a role named admin may exist in each account.
func (r Resource) Object() string {
	// These types are other names for the same objects.
	kind := strings.Replace(strings.Replace(r.Type, "aws_default_", "aws_", 1), "aws_alb", "aws_lb", 1)
	isAWS := strings.HasPrefix(kind, "aws_")
	switch {
	case r.ID == "" && (r.Withheld || r.ARN == ""):
		return "" // An ARN alone may not tell: the versions of one secret share it.
	case r.ARN != "":
		return kind + " " + r.ARN + " " + r.ID
	case strings.HasPrefix(r.ID, "/subscriptions/"):
		return kind + " " + strings.ToLower(r.ID)
	case strings.HasPrefix(r.ID, "arn:"), strings.HasPrefix(r.ID, "ocid1."),
		isAWS && (awsID.MatchString(r.ID) || hasGlobalID(kind)),
		strings.HasPrefix(kind, "google_") && (googleID.MatchString(r.ID) || kind == "google_storage_bucket"):
		return kind + " " + r.ID
	default:
		return ""
	}
}

// hasGlobalID reports a type whose ID begins with a bucket's name or a hosted zone's ID.
func hasGlobalID(kind string) bool {
	return kind == "aws_route53_record" || strings.HasPrefix(kind, "aws_s3_bucket") && kind != "aws_s3_bucket_object"
}
