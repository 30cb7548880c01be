// Package formats_test pins what users have stored. Each expected value here was made by commit 73a7a14, which
// wrote format 1. When one of these tests fails, mend the code: the values must never be edited.
package formats_test
