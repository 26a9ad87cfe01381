package hcl

import "sbox/domain/experiment"

// The limits are far beyond any study that could finish. They turn a slip, such as
// an extra zero or a grid with one axis too many, into a quick refusal.
const (
	mostInstances = 10_000 // of one block; also of arms, and of a curriculum's parts
	mostSeeds     = experiment.MostSeeds
	mostTrials    = experiment.MostTrials
	mostSteps     = 200_000   // over all arms
	mostLessons   = 5_000_000 // over all curricula and, if any is generated, all seeds
	longestChain  = 200       // of references
	mostFiles     = 1000      // in an experiment's folder
	longestKey    = 200

	mostTrainSteps = 1_000_000
	largestBatch   = 4096
	mostRows       = 10_000_000 // in one training
	largestRank    = 4096
	largestRatio   = 100
	mostTokens     = 1 << 20 // in a prompt or an answer
	mostPassages   = 1000
	mostUnknown    = 10_000
	longestText    = 100_000_000 // tokens
	longestWait    = 36_500      // days
	lastYear       = 9999        // the last that a stored time can have

	largestData = 1 << 30 // bytes
)
