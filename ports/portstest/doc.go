// Package portstest has a contract suite for each port. Every adapter of a port
// passes the same suite, so the domain cannot tell them apart.
package portstest
