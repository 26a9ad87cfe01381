package pretraining

var ErrTooLittle = errTooLittle
