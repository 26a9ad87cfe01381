package httpapi

import "sbox/domain/notebook"

type settingChanges struct {
	Settings map[string]any `json:"settings" jsonschema:"new values, by the settings' names"`
}

func (s *Server) settingRoutes() []route {
	controls := func(err error) (list[notebook.Control], error) { return listOf(s.Service.Settings().Controls(), err) }
	return []route{
		on("GET /settings", "List the chat's settings that can be changed here", func(*call, none) (list[notebook.Control], error) { return controls(nil) }),
		on("POST /settings", "Change some of those for good, all or none", func(c *call, given settingChanges) (list[notebook.Control], error) {
			return controls(s.Service.Control(c, given.Settings, s.Save))
		}),
	}
}
