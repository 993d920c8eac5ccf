#pragma blockwave unsupported "Thrust"
