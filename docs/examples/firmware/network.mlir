// A small int8 classifier, quantised as TFLite's converter would write it. Its weights are random.
!byte = tensor<1xi8>

func.func @classify(%image: tensor<1x48x48x1xi8>) -> tensor<1x1x1x4xi8> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %least = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %wide_zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>

  // A 3x3 convolution. A zero point of -128 makes each rescale a ReLU too.
  %stem_weights = "tosa.const"() <{values =
    dense<"0xBD180CA2DF6B1BFA2115911C846957F9C30EBCB27F38F90B570DFAE6245DA7BC23A75F6E06E43E842C4791A94376188BCE4888535EC5FA19396C61E4374A6CEEE63B4E14F27770A3">
    : tensor<8x3x3x1xi8>}> : () -> tensor<8x3x3x1xi8>
  %stem_bias = "tosa.const"() <{values = dense<[800, -251, -800, -926, -721, 14, -555, -471]> : tensor<8xi32>}> : () ->
    tensor<8xi32>
  %stem_multiplier = "tosa.const"() <{values = dense<[2010392293, 1720190663, 1978151365, 1902383298, 1827316354,
    1949004333, 1572787970, 1796939173]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %stem_shift = "tosa.const"() <{values = dense<38> : tensor<8xi8>}> : () -> tensor<8xi8>
  %stem_sums = tosa.conv2d %image, %stem_weights, %stem_bias, %least, %zero
    {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
    : (tensor<1x48x48x1xi8>, tensor<8x3x3x1xi8>, tensor<8xi32>, !byte, !byte) -> tensor<1x48x48x8xi32> loc("stem")
  %stem = tosa.rescale %stem_sums, %stem_multiplier, %stem_shift, %wide_zero, %least
    {rounding_mode = DOUBLE_ROUND, per_channel = true, scale32 = true, input_unsigned = false, output_unsigned = false}
    : (tensor<1x48x48x8xi32>, tensor<8xi32>, tensor<8xi8>, tensor<1xi32>, !byte) -> tensor<1x48x48x8xi8>

  // A depthwise convolution that halves the image.
  %depthwise_weights = "tosa.const"() <{values =
    dense<"0x2F6B6E885CC87E1C2C33AA335DD4770B6813129B3728B723557D13C5C9A091FC5B247EFC97D94D92EA66A786CCEE45EB609F8C1B1E438CE13817D50E626D7CC802BD8AD082949C1A">
    : tensor<3x3x8x1xi8>}> : () -> tensor<3x3x8x1xi8>
  %depthwise_bias = "tosa.const"() <{values = dense<[97, -935, 944, -595, 990, -164, -402, 251]> : tensor<8xi32>}> : ()
    -> tensor<8xi32>
  %depthwise_multiplier = "tosa.const"() <{values = dense<[1639331477, 1409176601, 1164872049, 1803486459, 1747687734,
    1847258102, 1370794739, 1885038040]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %depthwise_shift = "tosa.const"() <{values = dense<38> : tensor<8xi8>}> : () -> tensor<8xi8>
  %depthwise_sums = tosa.depthwise_conv2d %stem, %depthwise_weights, %depthwise_bias, %least, %zero
    {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>}
    : (tensor<1x48x48x8xi8>, tensor<3x3x8x1xi8>, tensor<8xi32>, !byte, !byte) -> tensor<1x24x24x8xi32> loc("depthwise")
  %depthwise = tosa.rescale %depthwise_sums, %depthwise_multiplier, %depthwise_shift, %wide_zero, %least
    {rounding_mode = DOUBLE_ROUND, per_channel = true, scale32 = true, input_unsigned = false, output_unsigned = false}
    : (tensor<1x24x24x8xi32>, tensor<8xi32>, tensor<8xi8>, tensor<1xi32>, !byte) -> tensor<1x24x24x8xi8>

  // A pointwise convolution.
  %pointwise_weights = "tosa.const"() <{values =
    dense<"0xE1F65F06E3255E192F109B1F7A715002C6EF233938BD70CEF07BC306CE0DD7834AEB7D15D186E11E1722A3902321D6F8DB2E6BDB1C35C83DFE861790752E8677DFC121F5CD181AD2AEDEB0D143DF5919C4CD4AE19B4651877912303DA2D001B9284EC5BED4B02EF02733999B1AD373D62D56BAF1505C76AC95D73E27B86312F4">
    : tensor<16x1x1x8xi8>}> : () -> tensor<16x1x1x8xi8>
  %pointwise_bias = "tosa.const"() <{values = dense<[-445, -539, 612, -752, -930, 85, 962, -609, -354, 653, 713, 718,
    178, -624, 769, -429]> : tensor<16xi32>}> : () -> tensor<16xi32>
  %pointwise_multiplier = "tosa.const"() <{values = dense<[1804121766, 1257424741, 1815230997, 1352247128, 1978417406,
    1700684402, 1656084621, 2071722140, 1817531968, 1969039991, 1697368409, 1975193570, 1953183879, 1150072530,
    1961223016, 1408744677]> : tensor<16xi32>}> : () -> tensor<16xi32>
  %pointwise_shift = "tosa.const"() <{values = dense<37> : tensor<16xi8>}> : () -> tensor<16xi8>
  %pointwise_sums = tosa.conv2d %depthwise, %pointwise_weights, %pointwise_bias, %least, %zero
    {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x24x24x8xi8>, tensor<16x1x1x8xi8>, tensor<16xi32>, !byte, !byte) -> tensor<1x24x24x16xi32> loc("pointwise")
  %pointwise = tosa.rescale %pointwise_sums, %pointwise_multiplier, %pointwise_shift, %wide_zero, %least
    {rounding_mode = DOUBLE_ROUND, per_channel = true, scale32 = true, input_unsigned = false, output_unsigned = false}
    : (tensor<1x24x24x16xi32>, tensor<16xi32>, tensor<16xi8>, tensor<1xi32>, !byte) -> tensor<1x24x24x16xi8>

  %pool = tosa.max_pool2d %pointwise
    {kernel = array<i64: 6, 6>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 6, 6>}
    : (tensor<1x24x24x16xi8>) -> tensor<1x4x4x16xi8> loc("pool")

  // A dense layer, as a convolution of the whole image.
  %dense_weights = "tosa.const"() <{values =
    dense<"0xB482FB725662207D03F010747D6E38B9893FF557412A400577CA0CD864BB5D925C1779CA9F50BF8C89684E32046DB3666367EF148D84FC3F9FAC01CDBE2A86070AEA8E716A1D9ED8A1C1795D0BFB504990DBB9B3A00964529FACBE4BC76C644FA1536C82FD21135DE78D42C6C0C51F0706ED8EFAD34752815C8F47A18CA08D92FC7A895B37970401FED1A9D193DAE326E417CEDDC4B17DD5EEA0A10F81383AE24C9512AE8BE0F61B27490BE2234E8C2063EF8EE021004334D1EC7432ECF685BFB80AC63218934EEDBAEEA2628870D4E07966104B5FC4A0F731A071513C2A5A64084BE12B9C3CD211099B50173882FAA5BD47E48C0798119A2962E1AE5287D8585BA087599E2DFC573374C915CD4D978A4511030838BE9C0E409A700E900DD45F11AF5494BEAF26C0F51E344172E5C1DF1AE671DA0FEC7896E101BD7A6EEA584078AAEB311242152D6D0530FCA825E76664A7AA990040FC6B330574F217395CB0A3C541B3A61604D170BC5A310A7548CC2C355BEA195B16167CC564B8CF86C5FB4EE2B4AD12DDBED3FC475EA5EC7E33FB341AB5F815566753280F88FC7F39935C73E7493C62768CF86ABB65BD2638472D9276B85BC2BE64B147C3A4B020352D5C8A6770C2AC5E8CD1AFED983B4D969F98C4566ACB8ADCF4153C2DD78288D6D5F0E2FD94B625163F75FEE5A10CD29F63C7942BEF9DF1640869C199087134E02E46DF42F4CC2A2E2C28724F52C49C427277D72D110A079E2BFF03DB9038CC2E3B113FAF26263B22A7AEDF646C28F5A09C6F10A56CD526392719EC0FCD26B0F6FCD049AE35929C38AF420E0C143EE5DC9AC5C6E38E60A38BFB02C6C0334504DB61D672E8F30B504692DB00597F9DA7C6189A2F9D1148693B9DB033B112EB2C3FE5517C40A1181CA65DE64DB20C08AC12AEB45FC1DF49CC88584EF265E97451E3D10E6816D023007B083035CD665D2BFC881AB13B23819C46422ABCFEAD0721F6B3B24908B78A51016E2673F29D11C9762965A8A3F84B97206D8D87DD1FBC0294000A856FD7D3D55FD93232A3955C571A476E8938953E7FD84FB56F915DB4F03342B9FDD19C4A8BE99459B435AAE500FA34920A5BEDB627FECE86F7F64231E7F1AFF5678A39C2DE5ADFF308DD19E7BA79814EB6C349DFA55BF609B2A9B686AC16E801AC2388A49D1CACF2FEB0905886E8F3D2E98935378EBEE88BE6FF87697863B9BE99E4FAB1ABD6209ED96AA0198E4F3BCBC77C4A72F84B6F77CDFEC010C58851D7227FD9D2988F2FF07997181F819B882F9885AC018AFC8EB1280367D5B4677A42FBD84EFB6BDA712989E2CF411C2273E59773CCB05AEA9E02E40DD60A2F486EE8AD573E5E3CE356710EDC6DB0DD4EEBF1BBF24834FCD9C553AC0239411C6B3633E474FD8BA8AC36418653F89843322E2A99D2BD1A584E258F611D608DF4F8665F">
    : tensor<4x4x4x16xi8>}> : () -> tensor<4x4x4x16xi8>
  %dense_bias = "tosa.const"() <{values = dense<[501, 325, -316, -242]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %dense_multiplier = "tosa.const"() <{values = dense<[1077320686, 1228482642, 1492160843, 1931302970]> :
    tensor<4xi32>}> : () -> tensor<4xi32>
  %dense_shift = "tosa.const"() <{values = dense<41> : tensor<4xi8>}> : () -> tensor<4xi8>
  %dense_sums = tosa.conv2d %pool, %dense_weights, %dense_bias, %least, %zero
    {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x4x4x16xi8>, tensor<4x4x4x16xi8>, tensor<4xi32>, !byte, !byte) -> tensor<1x1x1x4xi32> loc("dense")
  %dense = tosa.rescale %dense_sums, %dense_multiplier, %dense_shift, %wide_zero, %zero
    {rounding_mode = DOUBLE_ROUND, per_channel = true, scale32 = true, input_unsigned = false, output_unsigned = false}
    : (tensor<1x1x1x4xi32>, tensor<4xi32>, tensor<4xi8>, tensor<1xi32>, !byte) -> tensor<1x1x1x4xi8>
  return %dense : tensor<1x1x1x4xi8>
}
