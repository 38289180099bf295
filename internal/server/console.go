package server

import "github.com/stockade/stockade/internal/api"

func (s *Server) mountConsole(*api.API, Config) {}
