package server

import (
	"net/http"

	"github.com/stockade/stockade/internal/api"
	"github.com/stockade/stockade/internal/console"
)

func (s *Server) mountConsole(handler *api.API, config Config) {
	pages := console.New(console.Options{
		DB: s.DB, Service: s.Service, Keys: handler.Keys, Webhooks: s.Webhooks, OpenAPI: handler.OpenAPI, Metrics: s.Metrics,
		Memory: s.memory, Log: config.Log,
	})
	s.background(pages.Run)
	handler.Mount(console.Path, pages)
	handler.Mount(console.Path+"/", pages)
	handler.Mount("GET /{$}", http.RedirectHandler(console.Path, http.StatusSeeOther))
}
