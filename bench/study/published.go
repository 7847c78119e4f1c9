package main

// The figures in this file are from the supplement to Tian, Zhang and Jiang, "A
// new preferential model with homophily for recommender systems".

// publishedTrials is how many trials stand behind each of them.
const publishedTrials = 500

var (
	unequal  = []float64{0.5, 0.3, 0.2}
	dominant = []float64{0.8, 0.1, 0.1}
	leading  = []float64{0.6, 0.2, 0.2}
	minority = []float64{0.2, 0.4, 0.4}
)

// table1 gives the mean squared error of each group's degree share.
var table1 = []struct {
	setting
	mse [3]float64
}{
	{setting{0.9, 0.9, unequal}, [3]float64{9.658e-5, 8.3835e-5, 6.2627e-5}},
	{setting{0.9, 1 / (2 - 0.9), unequal}, [3]float64{1.0267e-4, 8.6737e-5, 6.6678e-5}},
	{setting{0.9, 0.1, unequal}, [3]float64{0.0123, 9.8023e-3, 7.5445e-3}},
	{setting{0.5, 0.9, unequal}, [3]float64{5.2097e-5, 4.4369e-5, 3.1959e-5}},
	{setting{0.5, 1 / (2 - 0.5), unequal}, [3]float64{1.3921e-4, 1.1696e-4, 9.4448e-5}},
	{setting{0.5, 0.1, unequal}, [3]float64{0.0119, 0.0104, 7.6058e-3}},
	{setting{0.3, 0.9, unequal}, [3]float64{4.0563e-5, 3.5222e-5, 2.4632e-5}},
	{setting{0.3, 1 / (2 - 0.3), unequal}, [3]float64{1.5919e-4, 1.4999e-4, 1.0543e-4}},
	{setting{0.3, 0.1, unequal}, [3]float64{0.0125, 0.01067, 7.5869e-3}},
	{setting{0.1, 0.9, unequal}, [3]float64{3.3276e-5, 2.7255e-5, 2.2627e-5}},
	{setting{0.1, 1 / (2 - 0.1), unequal}, [3]float64{1.6958e-4, 1.3811e-4, 1.22e-4}},
	{setting{0.1, 0.1, unequal}, [3]float64{0.0109, 9.7896e-3, 7.2384e-3}},
}

// table2 describes the share of edges inside a group.
var table2 = []struct {
	setting
	mean, mse float64
}{
	{setting{0.9, 0.5, dominant}, 0.6957, 9.1195e-4},
	{setting{0.9, 0.5, leading}, 0.4987, 5.0171e-4},
	{setting{0.9, 0.5, minority}, 0.4258, 1.0084e-4},
	{setting{0.5, 0.5, dominant}, 0.8303, 1.6808e-4},
	{setting{0.5, 0.5, leading}, 0.7204, 1.0823e-4},
	{setting{0.5, 0.5, minority}, 0.6806, 3.4297e-5},
	{setting{0.3, 0.5, dominant}, 0.8985, 5.976e-5},
	{setting{0.3, 0.5, leading}, 0.8325, 3.361e-5},
	{setting{0.3, 0.5, minority}, 0.8085, 2.011e-5},
	{setting{0.1, 0.5, dominant}, 0.9658, 7.5024e-6},
	{setting{0.1, 0.5, leading}, 0.9439, 7.6358e-6},
	{setting{0.1, 0.5, minority}, 0.9361, 6.6796e-6},
}

// tables3And4 describe the historical θ, and z, its error in standard errors.
var tables3And4 = []struct {
	setting
	mean, mse, cover    float64
	zMean, zMSE, zCover float64
}{
	{setting{0.9, 0.8, dominant}, 0.8999, 8.1465e-5, 0.95, -0.0049, 0.9884, 0.948},
	{setting{0.9, 0.2, dominant}, 0.9000, 8.4753e-5, 0.94, -0.1044, 0.9781, 0.944},
	{setting{0.9, 0.2, minority}, 0.9005, 5.6645e-5, 0.96, -0.0071, 0.9223, 0.956},
	{setting{0.5, 0.8, dominant}, 0.5002, 9.5765e-5, 0.96, -0.0618, 1.0227, 0.948},
	{setting{0.5, 0.2, dominant}, 0.4997, 1.0074e-4, 0.96, 0.1187, 1.1329, 0.948},
	{setting{0.5, 0.2, minority}, 0.5004, 6.0659e-5, 0.945, -0.0261, 0.9400, 0.945},
	{setting{0.3, 0.8, dominant}, 0.3000, 7.3418e-5, 0.952, -0.0402, 0.9931, 0.955},
	{setting{0.3, 0.2, dominant}, 0.2998, 7.6047e-5, 0.952, 0.0701, 1.0650, 0.945},
	{setting{0.3, 0.2, minority}, 0.3002, 4.2600e-5, 0.944, -0.1514, 0.9968, 0.95},
	{setting{0.1, 0.8, dominant}, 0.10007, 2.8706e-5, 0.944, 0.0265, 0.9625, 0.965},
	{setting{0.1, 0.2, dominant}, 0.0997, 3.1154e-5, 0.948, 0.0470, 0.9788, 0.965},
	{setting{0.1, 0.2, minority}, 0.0998, 1.3169e-5, 0.964, 0.0725, 1.0075, 0.955},
}

// table5 compares the historical θ with the snapshot's.
var table5 = []struct {
	setting
	historicalMean, snapshotMean float64
	historicalMSE, snapshotMSE   float64
}{
	{setting{0.9, 0.9, unequal}, 0.9006, 0.9004, 1.6321e-4, 1.7057e-4},
	{setting{0.9, 0.5, unequal}, 0.8995, 0.8985, 1.5096e-4, 1.7223e-4},
	{setting{0.9, 0.1, unequal}, 0.9003, 0.8980, 1.9355e-4, 2.2941e-4},
	{setting{0.5, 0.9, unequal}, 0.5002, 0.5003, 5.8738e-5, 6.0042e-5},
	{setting{0.5, 0.5, unequal}, 0.4997, 0.4994, 5.2679e-5, 5.4898e-5},
	{setting{0.5, 0.1, unequal}, 0.5001, 0.4998, 6.6155e-5, 7.1367e-5},
	{setting{0.3, 0.9, unequal}, 0.3, 0.3, 3.3735e-5, 3.4222e-5},
	{setting{0.3, 0.5, unequal}, 0.3002, 0.3000, 3.7533e-5, 3.8268e-5},
	{setting{0.3, 0.1, unequal}, 0.2999, 0.2986, 3.8996e-5, 4.3797e-5},
	{setting{0.1, 0.9, unequal}, 0.0999, 0.0997, 5.9996e-5, 6.1705e-5},
	{setting{0.1, 0.5, unequal}, 0.1, 0.0997, 4.8073e-5, 5.4660e-5},
	{setting{0.1, 0.1, unequal}, 0.0996, 0.0980, 7.4653e-5, 8.9782e-5},
}

// changeRow describes the estimates of a change of θ after tau edges.
type changeRow struct {
	tau                         int
	before, after               float64
	tauMean                     float64
	tauMSE, beforeMSE, afterMSE float64
}

var table6 = []changeRow{
	{250, 0.1, 0.9, 250.55, 1.048e-5, 6.7403e-4, 5.88e-4},
	{250, 0.4, 0.6, 278.07, 0.0196, 4.6399e-3, 3.9222e-3},
	{500, 0.1, 0.9, 500.775, 1.1755e-5, 2.972e-4, 1.2449e-3},
	{500, 0.4, 0.6, 486.43, 0.0115, 2.8825e-3, 3.3877e-3},
	{750, 0.1, 0.9, 750.04, 1.218e-5, 1.9772e-4, 2.5049e-3},
	{750, 0.4, 0.6, 736.53, 0.0122, 1.2203e-3, 3.7263e-3},
}

var table7 = []changeRow{
	{500, 0.1, 0.9, 500.59, 2.3525e-6, 2.7622e-4, 4.0328e-4},
	{500, 0.4, 0.6, 497.55, 2.5461e-3, 2.1478e-3, 4.3125e-4},
	{1000, 0.1, 0.9, 1000.23, 1.6275e-6, 1.2538e-4, 6.2472e-4},
	{1000, 0.4, 0.6, 1004.2, 9.1024e-4, 5.3224e-4, 5.7490e-4},
	{1500, 0.1, 0.9, 1501.03, 2.1325e-6, 1.0825e-4, 1.1565e-3},
	{1500, 0.4, 0.6, 1497.04, 3.4314e-3, 4.4038e-4, 1.5538e-3},
}
