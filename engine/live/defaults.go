package live

import "frontload/engine"

// version1Defaults holds what a setting is when a version 1 run leaves it out, whatever its default is today.
// A new setting that changes how an algorithm searches needs an entry here, with the value that does not.
var version1Defaults = engine.Settings{
	"algorithm": "auto", "metric": "ce", "seed": "1",
	"generations": "0", "evaluations": "0", "stagnancy": "40", "target": "0", "time-limit": "0s",
	"selection": "TRU40", "crossover": "OX2", "mutation": "ISM", "mutation-rate": "0.33",
	"child-density": "0.5", "population": "150", "elites": "1",
	"alpha": "0.1", "alphas": "0,0.05,0.1,0.3,0.6,1",
	"temperature": "3", "cooling": "0.96", "moves": "0", "start": "random",
	"ascent": "steepest", "neighbours": "first",
}
