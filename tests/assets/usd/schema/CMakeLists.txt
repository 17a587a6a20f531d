vela_add_test(naming USES Vela::assets)
vela_add_test(polygon USES Vela::assets)
