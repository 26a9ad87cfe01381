package experiment

// The most seeds and trials of an experiment, whether its file or the command line gives the seeds.
const (
	MostSeeds  = 10_000
	MostTrials = 1_000_000
)
