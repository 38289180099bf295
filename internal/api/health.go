package api

import (
	"context"
	"encoding/json"
	"sync"
	"time"
)

// readyWithin is less than a load balancer's usual patience, so that it hears a no rather than nothing.
const readyWithin = 2 * time.Second

// Health is the answer of a healthy instance.
type Health struct {
	Status string `json:"status" enum:"ok"`
}

func (a *API) healthRoutes() []route {
	document := sync.OnceValues(func() (json.RawMessage, error) { return json.Marshal(a.OpenAPI()) })
	routes := tagged("Instance",
		get("/healthz", "health", "Whether the process runs", func(*call) (Health, error) { return Health{"ok"}, nil }),
		get("/readyz", "ready", "Whether it can use its database", func(c *call) (Health, error) {
			ctx, cancel := context.WithTimeout(c.ctx, readyWithin)
			defer cancel()
			return Health{"ok"}, a.Service.Ready(ctx)
		}),
		get("/openapi.json", "openAPI", "This document", func(*call) (json.RawMessage, error) { return document() }),
	)
	for i := range routes {
		routes[i].scope, routes[i].anyQuery = "", true
	}
	return routes
}
