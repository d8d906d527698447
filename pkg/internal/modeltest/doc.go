// Package modeltest runs the real commands against models, scripted and real, and
// reads what they were sent. It holds only tests, which cannot live in cmd
// because the scripted model is internal to pkg.
package modeltest
