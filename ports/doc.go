// Package ports declares what the domain needs from the world: models, storage
// and time. Package portstest has a contract suite for each.
package ports
