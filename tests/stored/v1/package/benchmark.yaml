benchmark: tiny
