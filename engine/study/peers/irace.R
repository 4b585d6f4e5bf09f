# Tunes the genetic algorithm with irace at its defaults, and prints the winner's flags. See peers.py.
# Usage: Rscript irace.R PARAMETERS RUNS SEED COMMAND...
suppressMessages(library(irace))
arguments <- commandArgs(trailingOnly = TRUE)
parameters <- readParameters(arguments[1], digits = 2)
command <- arguments[-(1:3)]

flags <- function(configuration) buildCommandLine(configuration[parameters$names], parameters$switches)

loss <- function(experiment, scenario) {
  words <- c(shQuote(command[-1]), flags(experiment$configuration), "--seed", experiment$seed)
  output <- system2(command[1], words, stdout = TRUE, stderr = FALSE)
  score <- regmatches(output, regexpr('"ce": ?[0-9.]+', output))[1]
  list(cost = 1 - as.numeric(sub('"ce": ?', "", score)))
}

scenario <- list(
  targetRunner = loss, instances = "suite", maxExperiments = as.integer(arguments[2]),
  seed = as.integer(arguments[3]), digits = 2, logFile = ""
)
invisible(capture.output(elites <- irace(scenario, parameters)))
cat(flags(elites[1, ]), "\n")
