// Package formats_test pins what users have stored. Each expected value here was made by the commit that wrote its
// format: 73a7a14 for format 1, and 1f8736c for format 2. When one of these tests fails, mend the code: the values must
// never be edited.
package formats_test
