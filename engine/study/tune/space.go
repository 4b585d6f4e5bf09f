package tune

import (
	"maps"
	"math/rand/v2"
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/local"
	"frontload/engine/study"
)

// A Space is the configurations to search among. A setting that it leaves out has its default.
// Treat it as immutable: With returns a copy.
type Space map[*engine.Setting]Domain

// With returns a copy in which a setting has another domain.
func (s Space) With(d Domain) Space {
	changed := Space{}
	maps.Copy(changed, s)
	changed[d.Setting] = d
	return changed
}

// Domain returns the values that a setting may take.
func (s Space) Domain(setting *engine.Setting) Domain {
	if d, ok := s[setting]; ok {
		return d
	}
	return Listed(setting, setting.Default)
}

func isStopRule(s *engine.Setting) bool { return slices.Contains(study.StopRules, s) }

// Widened returns a copy in which each algorithm's settings that s leaves out have their usual domains.
// Where annealing starts is left alone: the greedy order would always win, and hide what the other settings do.
func (s Space) Widened() Space {
	for _, m := range catalog.Methods {
		for _, setting := range m.Settings {
			_, given := s[setting]
			if !given && !isStopRule(setting) && setting != local.Start {
				s = s.With(Usual(setting))
			}
		}
	}
	return s
}

// Settings lists the algorithm, and each setting that an allowed algorithm takes.
func (s Space) Settings() []*engine.Setting { return s.Grid().Settings() }

// Varied lists those of Settings that may take more than one value.
func (s Space) Varied() []*engine.Setting {
	return slices.DeleteFunc(s.Settings(), func(setting *engine.Setting) bool { return !s.Domain(setting).Varies() })
}

// Steerable lists the domains of those of Settings that have several bins, banned or not.
func (s Space) Steerable() (domains []Domain) {
	for _, setting := range s.Settings() {
		if len(s.Domain(setting).Bins) > 1 {
			domains = append(domains, s.Domain(setting))
		}
	}
	return domains
}

// Grid returns the space as a study's grid, in which a range has only the ends of its bins.
func (s Space) Grid() study.Grid {
	g := study.Grid{}
	for setting, d := range s {
		g[setting] = d.Values()
	}
	return g
}

// withBudget gives every run the same number of evaluations, unless the space has a stop rule.
func (s Space) withBudget(evaluations int) Space {
	for setting, values := range s.Grid().WithBudget(evaluations) {
		if _, given := s[setting]; !given {
			s = s.With(Listed(setting, values...))
		}
	}
	return s
}

// Allows reports whether a configuration lies in the space.
func (s Space) Allows(config engine.Settings) bool {
	settings := append(study.SettingsOf(catalog.Method(config)), catalog.Algorithm)
	return !slices.ContainsFunc(settings, func(setting *engine.Setting) bool {
		return !s.Domain(setting).allows(config.Text(setting))
	})
}

// draw returns a configuration at random.
func (s Space) draw(rng *rand.Rand) engine.Settings {
	name := s.Domain(catalog.Algorithm).draw(rng)
	config := engine.Settings{catalog.Algorithm.Name: name}
	for _, setting := range study.SettingsOf(study.MethodNamed(name)) {
		config[setting.Name] = s.Domain(setting).draw(rng)
	}
	return config
}

// own lists the domains of those settings of a configuration's algorithm that vary.
func (s Space) own(config engine.Settings) (domains []Domain) {
	for _, setting := range study.SettingsOf(catalog.Method(config)) {
		if d, ok := s[setting]; ok && d.Varies() {
			domains = append(domains, d)
		}
	}
	return domains
}

// near returns a configuration of the same algorithm, in which about two settings have moved.
func (s Space) near(config engine.Settings, rng *rand.Rand) engine.Settings {
	const mostMoves = 3
	domains := s.own(config)
	moved := maps.Clone(config)
	for range min(1+rng.IntN(mostMoves), len(domains)) {
		d := domains[rng.IntN(len(domains))]
		moved[d.Setting.Name] = d.near(config.Text(d.Setting), rng)
	}
	return moved
}

// variations returns the configurations in which one setting has moved to each of its landmarks.
func (s Space) variations(config engine.Settings) (varied []engine.Settings) {
	for _, d := range s.own(config) {
		for _, value := range d.landmarks() {
			varied = append(varied, config.With(d.Setting, value))
		}
	}
	return varied
}
