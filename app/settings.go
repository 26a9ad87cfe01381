package app

import (
	"context"

	"sbox/domain/notebook"
	"sbox/ports"
)

// Settings returns the chat's.
func (s *Service) Settings() notebook.Settings { return *s.settings.Load() }

// Control makes all of some changes to the chat's controls, or none. They are taken up once save, which no other change runs beside, has kept them.
func (s *Service) Control(ctx context.Context, changes map[string]any, save func(notebook.Settings) error) error {
	return s.Change(ctx, func(*Box) error {
		settings, err := s.Settings().Controlled(changes)
		if err != nil {
			return ports.Invalid(err)
		} else if err = save(settings); err != nil {
			return err
		}
		s.chat.Settings = settings
		s.settings.Store(&settings)
		return nil
	})
}
